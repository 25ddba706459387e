"""The headless client: runs experiments, then prints, saves and plots their rows."""
