"""Dice: their notation, where their results come from, and their exact chances."""
