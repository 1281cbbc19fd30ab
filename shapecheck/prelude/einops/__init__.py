"""The classes of einops. Its functions are rules."""
