import torch
from torch import nn


class Skip(nn.Module):
    def __init__(self):
        super().__init__()
        self.halved = nn.Conv1d(2, 2, 1, stride=2)
        self.quartered = nn.Conv1d(2, 2, 1, stride=4)

    def forward(self, x):
        return torch.cat([self.halved(x), self.quartered(x)], 1)


# run: Skip()(torch.ones(1, 2, 2))
