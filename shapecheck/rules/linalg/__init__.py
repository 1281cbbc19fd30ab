"""`torch.linalg`, with the older spellings of its operators."""
