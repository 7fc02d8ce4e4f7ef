"""Who can drop whom, by one swing and by a whole turn."""
