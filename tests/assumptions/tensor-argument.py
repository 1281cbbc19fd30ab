import torch
from torch import nn


class Doubled(nn.Module):
    def forward(self, grid):
        planes, rows, columns = grid.shape
        return grid.repeat(2, 1)


# run: Doubled()(torch.ones(2, 3, 4).numpy())
