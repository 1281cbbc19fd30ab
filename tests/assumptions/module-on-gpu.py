import torch
from torch import nn


class Ramp(nn.Module):
    def forward(self, x):
        return x * torch.arange(x.size(-1), dtype=x.dtype)


# run: Ramp()(torch.ones(2, 4))
