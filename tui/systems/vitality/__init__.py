"""Vitality and Wounds, for a person."""
