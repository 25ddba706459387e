"""Tables and plots, for any suite."""
