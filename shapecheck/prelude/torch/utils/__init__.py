"""Models of torch.utils."""
