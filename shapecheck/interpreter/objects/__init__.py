"""What Python's operations do with abstract values."""
