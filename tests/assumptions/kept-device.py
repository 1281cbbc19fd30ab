import torch
from torch import nn


class Shifted(nn.Module):
    def __init__(self, summarize):
        super().__init__()
        self.summarize = summarize

    def forward(self, x):
        return self.summarize(x) + torch.ones(4, dtype=x.dtype)


# run: Shifted(lambda x: x.cpu())(torch.ones(2, 4))
