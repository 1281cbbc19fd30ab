"""The functions of einops."""
