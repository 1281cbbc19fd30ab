import numpy as np
import torch
from unseen import hide

grid = hide(torch.ones(2, 3, 4).numpy())  # shapecheck: grid (2, 3, 4)
doubled = grid.repeat(2, 1)
assert isinstance(doubled, np.ndarray)
