import torch
from torch import nn


class Head(nn.Module):
    def __init__(self, pooled=False):
        super().__init__()
        self.pool = nn.AdaptiveAvgPool1d(1 if pooled else 2)
        self.out = nn.Linear(4, 1)

    def forward(self, x):
        return self.out(self.pool(x.view(1, 4, 6)).flatten(1))


# run: Head(pooled=True)(torch.ones(24))
