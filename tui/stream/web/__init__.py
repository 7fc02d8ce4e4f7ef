"""`estocade serve`: the clean view as a web page."""
