"""Built-ins and library functions that cannot be written in the prelude."""
