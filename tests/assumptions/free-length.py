import torch
from torch import nn


class OneStepForEachHead(nn.Module):
    def __init__(self, heads: int):
        super().__init__()
        self.embed, self.mix = nn.Linear(3, 8), nn.Linear(heads, 1)

    def forward(self, x):
        _, _, _ = x.shape
        return self.mix(self.embed(x).transpose(1, 2))


# run: OneStepForEachHead(4)(torch.ones(2, 4, 3))
