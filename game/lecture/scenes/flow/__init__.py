"""Particle flow, which has a plane in place of the room."""
