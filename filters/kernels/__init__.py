"""The tuned loops. Nothing here is needed to understand a method."""
