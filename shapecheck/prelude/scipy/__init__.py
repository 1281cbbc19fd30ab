"""Of SciPy, only what keeps the shape of an array or is given it."""
