"""Bots and sensors, and the hidden Markov model that they make."""
