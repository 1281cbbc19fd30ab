"""Verify what the rules say about devices and gradients."""

# A build without CUDA cannot index or move fake CUDA tensors. It can on this device.
FAKE_DEVICE = "lazy"
