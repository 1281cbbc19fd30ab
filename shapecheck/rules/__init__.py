"""Each operator's constraints: tensors in, a tensor or a violation out."""
