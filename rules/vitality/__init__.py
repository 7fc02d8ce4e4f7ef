"""Vitality and Wounds, a deadly variant of the d20 3.5 SRD."""
