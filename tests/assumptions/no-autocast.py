import torch
from torch import nn
from unseen import hide

hide(torch.set_autocast_enabled)("cpu", True)
nn.Linear(2, 1)(torch.ones(2, dtype=torch.bfloat16))
torch.set_autocast_enabled("cpu", False)
