"""The built-in monsters: their files, and the rules that build dragons from them, and the templates."""
