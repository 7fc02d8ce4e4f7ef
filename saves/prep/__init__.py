"""Prep files, which people write and the app never changes."""
