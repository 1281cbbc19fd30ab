"""The objects of NumPy. Its functions are rules."""
