"""Particle flow beside its baselines, on continuous models."""
