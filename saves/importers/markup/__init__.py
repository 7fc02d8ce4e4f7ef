"""HTML and Markdown become the text that a browser would copy, with tabs between cells."""
