"""The room on screen: its glow, its particles and its sprites."""
