"""What is derived from the rules by playing them: threats, tactics and the forecast."""
