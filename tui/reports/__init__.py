"""A fight as plain text, Markdown or JSON."""
