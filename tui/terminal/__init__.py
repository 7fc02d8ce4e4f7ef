"""The terminal itself: bytes in, cells out. Only this package imports Textual."""
