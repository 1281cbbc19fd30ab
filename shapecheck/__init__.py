"""A static shape checker and linter for PyTorch code."""
