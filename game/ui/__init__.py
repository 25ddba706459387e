"""The window and everything drawn in it. It draws the world and decides nothing."""

import os

# pygame greets on standard output when imported, which would spoil our own output.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
