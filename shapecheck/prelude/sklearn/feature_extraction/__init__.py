"""Only the vectorizers of text are modelled."""
