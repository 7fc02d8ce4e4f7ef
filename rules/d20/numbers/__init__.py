"""A creature's figures as they stand: its abilities, conditions, armour, offence and defences."""
