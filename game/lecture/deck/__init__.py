"""The deck: the order of the lecture and all its words, from a TOML file."""
