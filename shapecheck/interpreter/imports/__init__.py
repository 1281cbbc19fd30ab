"""Modules, libraries and registries."""
