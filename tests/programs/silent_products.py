"""Operations that need two unrelated sizes to be equal."""

# select: SHP905

import torch
from torch import nn


class Attention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)

    def split(self, x):
        batch, length, width = x.shape
        return self.project(x).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)

    def forward(self, x):
        q, k, v = self.split(x)
        return (q @ k.mT).softmax(-1) @ v

    def keys_not_transposed(self, x):
        q, k, v = self.split(x)
        return q @ k  # warning: SHP906

    def values_transposed(self, x):
        q, k, v = self.split(x)
        return (q @ k.mT) @ v.mT  # warning: SHP906

    def across_channels(self, x):
        q, k, v = self.split(x)
        return v @ (q.mT @ k)

    def declared_square(self, x):
        q, k, v = self.split(x)
        assert q.shape[-1] == q.shape[-2]
        return q @ k


class Perceptron(nn.Module):
    def __init__(self, width, hidden):
        super().__init__()
        self.first, self.second = nn.Linear(width, hidden), nn.Linear(width, width)

    def forward(self, x):
        return self.second(self.first(x))  # warning: SHP101


def square(x):
    batch, rows, columns = x.shape
    return x @ x  # warning: SHP905


def checked_square(x):
    batch, rows, columns = x.shape
    assert rows == columns
    return x @ x


def two_arguments(left, right):
    (rows, inner), (other, columns) = left.shape, right.shape
    return left @ right


def projected(x, width: int):
    rows, columns = x.shape
    return x @ torch.ones(width, width)


# run: m, x = Attention(8, 2), torch.ones(2, 4, 8)
# run: m(x), m.keys_not_transposed(x), m.values_transposed(x), m.across_channels(x)
# run: m.declared_square(x), square(x[..., :4]), checked_square(x[..., :4])
# run: two_arguments(x[0], x[0].t()), projected(x[0], 8)


def centered(x):
    batch, length, width = x.shape
    x - x.mean(dim=-1, keepdim=True), x - x.mean(dim=0)
    return x - x.mean(dim=-1)  # warning: SHP907


def scaled_columns(adjacency):
    rows, columns = adjacency.shape
    return adjacency / adjacency.sum(dim=1)


def unit_vector(x: torch.Tensor):
    return x / x.norm(dim=-1)


# run: centered(torch.ones(3, 3, 3)), scaled_columns(torch.ones(3, 3)), unit_vector(torch.ones(3))
# run: Perceptron(8, 6)(torch.ones(2, 8))
