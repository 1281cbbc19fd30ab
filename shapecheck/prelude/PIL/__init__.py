"""Images, as far as their sizes reach torchvision."""
