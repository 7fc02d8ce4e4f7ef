"""Rhapsody, for a person."""
