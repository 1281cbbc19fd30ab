"""Which failures count, and how sure each one is."""
