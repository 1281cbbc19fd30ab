"""Models of torch.nn.utils."""
