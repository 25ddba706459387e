"""Catch the Bot: the world, its measurements, and the three clients that show it."""
