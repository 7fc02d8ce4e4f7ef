"""A fight on the disk: its save, its one writer, its rescue copy and the fights that follow it."""
