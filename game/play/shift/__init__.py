"""Night Shift's screens: before a run, between its floors, and after it."""
