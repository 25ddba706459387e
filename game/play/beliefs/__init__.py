"""What the filter believes, worked out off the drawing thread and made ready to draw."""
