"""What the keyboard is doing, when its keys do not have their usual meaning."""
