"""Abseil's flags, and the function that parses them."""
