import contextlib

import torch
from unseen import hide

quietly = hide(contextlib.suppress)
with quietly(RuntimeError):
    torch.ones(2).view(3)
