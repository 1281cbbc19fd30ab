import torch
from torch import nn


def strips(kernel):
    out = nn.Conv2d(1, 1, kernel)(torch.ones(1, 1, 8, 8))
    return torch.cat([out, out[..., 1:].mT], dim=3)


# run: strips((2, 1))
