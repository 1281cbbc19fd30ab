import torch
from torch import nn


class Swatch(nn.Module):
    def __init__(self):
        super().__init__()
        self.paint = nn.Conv2d(2, 3, 1)

    def forward(self, x):
        return self.paint(x).permute(2, 1, 0)


# run: Swatch()(torch.ones(2, 4, 4))
