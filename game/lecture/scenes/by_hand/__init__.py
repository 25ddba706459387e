"""Steps whose every number is on the slide, so that the hall can check them with a pencil."""
