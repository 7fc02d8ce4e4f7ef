"""What players and an audience see. All of it is drawn from the public view."""
