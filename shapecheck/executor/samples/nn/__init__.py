"""`torch.nn.functional` and the layers of `torch.nn`."""
