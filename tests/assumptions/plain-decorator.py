import torch
from torch import nn
from unseen import hide


@hide(lambda cls: nn.Identity)
class Narrow(nn.Linear):
    pass


Narrow(2, 1)(torch.ones(3))
