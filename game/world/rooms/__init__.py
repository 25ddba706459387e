"""Rooms, the walks across them, and the maps that they are read from."""
