"""Subscripts, and the operators that read and write elements by index or by mask."""
