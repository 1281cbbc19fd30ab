import torch
from torch import nn


class Wide(nn.Module):
    def __init__(self, init_weights):
        super().__init__()
        self.out = nn.Linear(2, 1)
        init_weights(self)

    def forward(self):
        return self.out(torch.ones(3))


# run: Wide(lambda layer: setattr(layer, "out", nn.Linear(3, 1)))()
