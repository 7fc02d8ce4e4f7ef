"""Reading what people type: words in two languages, numbers, and tables of keys."""
