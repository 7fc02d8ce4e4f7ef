"""What every rule system shares: creatures, turns, effects, time, owed rolls and the public view."""
