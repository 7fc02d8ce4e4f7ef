"""TOML as people really save it: any encoding, any typography, and the line of each key."""
