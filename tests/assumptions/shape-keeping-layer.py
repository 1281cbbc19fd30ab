import torch
from torch import nn


class Stem(nn.Module):
    def __init__(self, norm):
        super().__init__()
        self.norm = norm

    def forward(self):
        hidden = self.norm(torch.ones(2, 3))
        return hidden.view(8)


# run: Stem(nn.Linear(3, 4))()
