"""Conditions, and the paths that they open and join."""
