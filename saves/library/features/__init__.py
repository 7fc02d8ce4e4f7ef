"""Feats, class features, races, domains and the properties of weapons, as data."""
