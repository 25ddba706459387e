"""Levels and fonts, shipped with the package."""
