"""Night Shift: ten floors on one budget of particles and nets."""
