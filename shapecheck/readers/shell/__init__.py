"""Follows a shell script, without running anything, to the Python commands that it starts."""
