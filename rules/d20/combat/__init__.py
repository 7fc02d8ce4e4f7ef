"""Swings, damage, drain and healing, and the seam to a health model."""
