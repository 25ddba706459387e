"""The game: its screens, and the round as a person plays it."""
