"""The GM's screen: one key machine, and the frame that it draws."""
