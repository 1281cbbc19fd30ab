import torch
from torch import nn


class Tagger(nn.Module):
    def __init__(self, width=4, inner=4):
        super().__init__()
        self.first = nn.Linear(2, width)
        self.last = nn.Linear(inner, 1)

    def forward(self, x):
        return self.last(self.first(x))


# run: Tagger()(torch.ones(2))
