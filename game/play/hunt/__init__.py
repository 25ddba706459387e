"""A round, as a person plays it."""
