"""The parts of a save: a fight as tables, its history as chunks, and the steps of undo."""
