"""The numeric executor, which compares every rule with real torch."""
