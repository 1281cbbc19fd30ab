from shared.layers import Head
from torch import nn


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = Head(3)

    def forward(self, x):
        return self.head(x)  # error: SHP101
