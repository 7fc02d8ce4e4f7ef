"""How the creatures of a d20 system behave in a forecast."""
