import torch
from torch import nn


class Noisy(nn.Module):
    def forward(self, x):
        return x + torch.randn(x.shape, dtype=x.dtype)


# run: Noisy()(torch.tensor(1.0))
