"""The save format: the readable state first, then the log and the undo history."""
