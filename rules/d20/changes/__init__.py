"""Changing a sheet. `sheets.change_sheet` is the one function that does it, and the rest describe what to change."""
