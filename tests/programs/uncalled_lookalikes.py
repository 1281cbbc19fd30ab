"""Working code that nobody calls, and that looks like a bug."""

import torch
from torch import nn


class GatedByConvolution(nn.Module):
    def __init__(self):
        super().__init__()
        self.gather = nn.Conv2d(4, 4, (1, 62))

    def forward(self, x):
        return x * torch.sigmoid(self.gather(x))


class GatedByPooling(nn.Module):
    def __init__(self):
        super().__init__()
        self.gather, self.mix = nn.AvgPool2d(7), nn.Conv2d(4, 4, 1)

    def forward(self, x):
        return self.mix(self.gather(x)).sigmoid() * x


class Unpadded(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(4, 4, 5)

    def forward(self, x):
        return x + self.conv(x)  # warning: SHP401


class Patched(nn.Module):
    def __init__(self, context_length=0, patch_length=4):
        super().__init__()
        self.context_length, self.patch_length = context_length, patch_length
        self.build()

    def build(self):
        if self.context_length <= self.patch_length:
            raise ValueError("give a context length")


class Pyramid(nn.Module):
    def __init__(self):
        super().__init__()
        self.fine, self.coarse = nn.Conv2d(4, 8, 3, 2, 1), nn.Conv2d(6, 8, 1)

    def forward(self, x: torch.Tensor):
        return torch.cat([self.fine(x[0]), self.coarse(x[1])], 1)


def _chosen_rows(x, chosen=None):
    if len(chosen) > 0:
        rows, width = x[chosen].shape


def fused(x, options):
    _, _ = x.shape
    if options.fuse:
        _chosen_rows(x)


# run: GatedByConvolution()(torch.ones(2, 4, 3, 62))
# run: GatedByPooling()(torch.ones(2, 4, 7, 7))
# run: Unpadded()(torch.ones(2, 4, 8, 8))
# run: Pyramid()([torch.ones(2, 4, 6, 6), torch.ones(2, 6, 3, 3)])
# run: Patched(16)
# run: fused(torch.ones(2, 3), type("Options", (), {"fuse": False}))
# run: _chosen_rows(torch.ones(2, 3), [0])
