"""What one analysis holds: the heap with its trail, the call stack and the budget."""
