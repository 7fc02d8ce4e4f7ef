"""What a d20 fight saves: sheets, creatures, weapons, powers and their steps."""
