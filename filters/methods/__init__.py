"""One algorithm a file. docs/architecture.md has a reading order."""
