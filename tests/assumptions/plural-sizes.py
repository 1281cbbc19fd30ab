import torch
from torch import nn


class Pooler(nn.Module):
    def __init__(self, dim: int, heads: int):
        super().__init__()
        self.query = nn.Parameter(torch.ones(heads, dim))
        self.out = nn.Linear(dim, dim)

    def forward(self, x):
        return self.out(self.query.flatten())


# run: Pooler(4, 1)(None)
