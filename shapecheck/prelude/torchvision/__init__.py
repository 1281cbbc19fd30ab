"""Only `datasets` and `transforms` are described. The rest is read from the real package."""
