"""What the scenes are about: the lecturer's setup, the walk that follows from it, and its words."""
