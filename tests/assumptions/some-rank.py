import torch
from torch import nn


class Swapped(nn.Module):
    def forward(self, x):
        return x.transpose(1, 5)


# run: Swapped()(torch.ones(1, 1, 1, 1, 1, 1))
