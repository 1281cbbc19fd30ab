"""A builder's settings reach the model through the helper that it forwards them to."""

import torch
from torch import nn


class Stack(nn.Module):
    def __init__(self, widths, classes=3):
        super().__init__()
        self.first = nn.Linear(4, widths[0])
        self.head = nn.Linear(widths[1], classes)

    def forward(self, x):
        return self.head(self.first(x))  # error: SHP101


def _create(widths, **kwargs):
    return Stack(widths, **kwargs)


def small(**kwargs):
    model = _create([8, 16], **kwargs)
    model.eval()
    return model


# run: small()(torch.ones(2, 4))


def _reordered(x, **options):
    batch, length, width = x.shape
    return x.permute(0, 2, 1, 3)  # error: SHP203


def second(**kwargs):
    return _reordered(torch.ones(2, 3, 4), **kwargs)


# run: second()
