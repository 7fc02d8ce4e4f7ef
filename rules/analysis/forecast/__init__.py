"""The forecast plays a fight out many times, by the real rules, and counts how it ends."""
