"""What surrounds every screen: the terminal, themes and the user's keys."""
