"""A format is the file of one tool. Its module has `applies`, which tests a text, and `read`, which gives blocks."""
