"""The homework: its hand-out, and marking what students hand in."""
