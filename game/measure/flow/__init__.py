"""The particle flow experiments, and how a cloud of points is scored."""
