"""The one command language, behind the keys, the prompt and `estocade run`."""
