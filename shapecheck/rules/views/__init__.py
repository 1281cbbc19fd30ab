"""Operators that show a tensor's elements in another shape or order."""
