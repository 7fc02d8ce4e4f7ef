"""A copy from a PDF or a page is damaged in known ways, which are undone before any layout is tried."""
