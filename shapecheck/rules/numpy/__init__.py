"""NumPy, as far as shapes and dtypes reach torch through it. What NumPy refuses is unknown."""
