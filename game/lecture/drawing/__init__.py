"""What the scenes draw with."""
