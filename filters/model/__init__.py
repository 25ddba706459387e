"""What a problem is: states, how they move, and evidence about them."""
