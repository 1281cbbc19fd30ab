"""Listing the models that a file's runs build. Only `--summary` imports this."""
