"""Levels, their files, and the campaign."""
