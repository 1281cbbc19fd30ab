"""Of scikit-image, only what fixes the size of a picture."""
