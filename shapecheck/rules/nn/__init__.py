"""`torch.nn.functional`, and the private rules behind the layers of the prelude."""
