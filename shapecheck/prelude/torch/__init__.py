"""Models of torch's classes. Its functions are rules."""
