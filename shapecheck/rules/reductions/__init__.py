"""Operators that work along axes: reductions, scans, sorting and counting."""
