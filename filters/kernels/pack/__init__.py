"""The loops over joint states. Each works along a block of particles, one member at a time."""
