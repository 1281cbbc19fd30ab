"""What nobody is seen to pass is not taken for a fact."""

import torch
from torch import nn


class Spectrogram(nn.Module):
    """A count of channels may be 1."""

    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, 4, 1)

    def forward(self, x):
        batch, bands, frames = x.shape
        return self.conv(x.view(batch, 1, bands, frames))


class Widen(nn.Module):
    """Callers supply the shortcut."""

    def __init__(self, width, shortcut=None):
        super().__init__()
        self.conv = nn.Conv2d(width, 4 * width, 1)
        self.shortcut = shortcut

    def forward(self, x):
        kept = x if self.shortcut is None else self.shortcut(x)
        return self.conv(x) + kept


class Padded(nn.Conv2d):
    def __init__(self, channels):
        super().__init__(channels, channels, 3, padding=1)


class Branches(nn.Module):
    """The default block is never used."""

    def __init__(self, block=Padded):
        super().__init__()
        self.conv = block(4)

    def forward(self, x):
        return torch.cat([self.conv(x), nn.functional.max_pool2d(x, 3, 1)], dim=1)


def branches():
    return Branches(lambda channels: nn.Conv2d(channels, channels, 3))


def split_heads(x: torch.Tensor, width: float):
    return x.view(-1, width)


class Source:
    def item(self, index):  # never runs
        raise NotImplementedError

    def largest(self, count):
        return torch.tensor([self.item(index) for index in range(count)]).max()


def diagonals(rows, columns):
    """Lists that are filled through an unknown index are not empty."""
    lines = [[] for _ in range(rows + columns)]
    for row in range(rows):
        lines[row + 1].append(row)
    flat = []
    for line in lines:
        flat.extend(line)
    return torch.ones(2, 64)[:, flat] + torch.ones(64)


def guarded_by_unknown_code():
    x, y = torch.ones(2, 3), torch.ones(4)
    if x.is_same_size(y):
        x + y
    if torch.Size.__eq__(x.shape, y.shape):
        x + y


# run: Spectrogram(1)(torch.ones(2, 3, 4))
# run: Widen(2, nn.Conv2d(2, 8, 1))(torch.ones(2, 2, 3, 3))
# run: branches()(torch.ones(2, 4, 5, 5))
# run: split_heads(torch.ones(2, 6), 3)
# run: type("Ones", (Source,), {"item": lambda self, index: 1})().largest(2)
# run: diagonals(64, 1)
# run: Padded(2)


class Coded(nn.Module):
    """A letter of a text is no value for the whole of it."""

    def __init__(self, width=6, layers="CR"):
        super().__init__()
        assert layers[0] == "C"
        self.first = nn.Linear(width, width)
        self.last = {"C": nn.Linear(64, 64), "R": nn.ReLU()}[layers[-1]]
        self.norm = nn.LayerNorm(width) if "N" in layers else nn.Identity()

    def forward(self, x):
        return self.norm(self.last(self.first(x)))


# run: Coded()(torch.ones(2, 6))


class Narrowing(nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.first = nn.Conv1d(in_channels, out_channels, 1)
        self.second = nn.Conv1d(in_channels, out_channels, 1)

    def forward(self, x):
        return self.second(self.first(x))  # warning: SHP501


class Skipping(nn.Module):
    """The sum shows that the two are meant to be equal."""

    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.first = nn.Conv1d(in_channels, out_channels, 1)
        self.second = nn.Conv1d(in_channels, out_channels, 1)

    def forward(self, x):
        return x + self.second(self.first(x))


class Pruned(nn.Module):
    def __init__(self, in_channels, kept):
        super().__init__()
        self.norm, self.conv = nn.BatchNorm1d(in_channels), nn.Conv1d(kept, 2, 1)

    def forward(self, x):
        return self.conv(self.norm(x))


# run: Narrowing(2, 3)(torch.ones(1, 2, 4))
# run: Skipping(2, 2)(torch.ones(1, 2, 4))
# run: Pruned(2, 2)(torch.ones(1, 2, 4))
