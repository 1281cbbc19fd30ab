"""Python's built-ins and the parts of its standard library that models are written with."""
