"""Optimizers change no shapes, and are not modelled."""
