"""The game itself: no input or output, no screen and no sentences."""
