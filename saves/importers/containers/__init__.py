"""A container holds text in a form that needs a library. Nothing is unpacked to disk."""
