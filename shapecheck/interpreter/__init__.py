"""Abstract values and Python's semantics."""
