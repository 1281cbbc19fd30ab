"""Calls to try on each operator."""
