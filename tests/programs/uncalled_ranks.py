"""Blocks that never tell the rank of their input, and sizes that only agree by default."""

import torch
from torch import nn

KERNELS = {}


def attend(query, key, value):
    weights = (query @ key.transpose(2, 3)).softmax(dim=-1)
    return (weights @ value).transpose(1, 2)  # warning: SHP101


class Attention(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.config, self.size = config, config.head_dim
        self.project = nn.Linear(config.width, config.heads * config.head_dim)

    def forward(self, states, cache=None):
        shape = (*states.shape[:-1], -1, self.size)
        query = self.project(states).view(shape).transpose(1, 2)
        value = self.project(states).view(shape)
        if cache is not None:
            value = cache.update(value)
        return KERNELS.get(self.config.kernel, attend)(query, query, value)


class Norm(nn.Module):
    def forward(self, hidden_states):
        variance = hidden_states.pow(2).mean(-1)
        return hidden_states * torch.rsqrt(variance)  # warning: SHP907


class Pooled(nn.Module):
    """It works with four axes, though not with three."""

    def forward(self, x):
        return x.mean(3).transpose(1, 2)


class Steps(nn.Module):
    def forward(self, t):
        return torch.bmm(t.unsqueeze(1).unsqueeze(1), t.unsqueeze(1).unsqueeze(1))


class Heads(nn.Module):
    def __init__(self, dim, key_dim=None):
        super().__init__()
        key_dim = key_dim or dim
        self.keys = nn.Linear(dim, key_dim)
        self.out = nn.Linear(dim, dim)

    def forward(self, x):
        return self.out(self.keys(x))  # warning: SHP101


class Classifier(nn.Module):
    def __init__(self, width, num_classes):
        super().__init__()
        self.body = nn.Linear(8, width)
        self.head = nn.Linear(num_classes, num_classes)

    def forward(self, x):
        return self.head(self.body(x))  # warning: SHP101


class Residual(nn.Module):
    """The sum shows that the two sizes are meant to agree."""

    def __init__(self, dim, out_dim=None):
        super().__init__()
        self.first = nn.Linear(dim, out_dim or dim)
        self.second = nn.Linear(dim, dim)

    def forward(self, x):
        return self.second(x + self.first(x))


class Asserted(nn.Module):
    def __init__(self, width, depth):
        super().__init__()
        assert width == depth
        self.first, self.second = nn.Linear(8, width), nn.Linear(depth, 1)

    def forward(self, x):
        return self.second(self.first(x))


class ChannelsFirst(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads)

    def forward(self, x):
        x = x.permute(2, 0, 1)
        return self.attention(x, x, x)


class Stem(nn.Module):
    def __init__(self, left, right):
        super().__init__()
        self.first, self.second = nn.Linear(8, left), nn.Linear(right, 1)

    def forward(self, x):
        return self.second(self.first(x))


def stem(width):
    return Stem(width, right=width)


class Literal(nn.Module):
    def __init__(self, hidden=256):
        super().__init__()
        self.first, self.second = nn.Linear(4, hidden), nn.Linear(256, 2)

    def forward(self, x):
        return self.second(self.first(x))  # warning: SHP101


class OneLayer(nn.Module):
    def __init__(self, width=8, num_layers=1):
        super().__init__()
        self.width, self.rnn = width, nn.GRU(4, width, num_layers)

    def forward(self, x):
        return self.rnn(x, x.new_zeros(1, x.size(1), self.width))  # warning: SHP505


class OneWay(nn.Module):
    def __init__(self, width=8, bidirectional=False):
        super().__init__()
        self.rnn = nn.GRU(4, width, bidirectional=bidirectional)
        self.head = nn.Linear(width, 2)

    def forward(self, x):
        return self.head(self.rnn(x)[0])  # warning: SHP101


class Merged(nn.Module):
    def __init__(self, width=8, merge="add"):
        super().__init__()
        self.merge, self.body, self.head = merge, nn.Linear(4, width), nn.Linear(width, 2)

    def forward(self, x):
        x = self.body(x)
        x = x + x if self.merge == "add" else torch.cat([x, x], dim=-1)
        return self.head(x)  # warning: SHP101


class EitherRank(nn.Module):
    def __init__(self, axes):
        super().__init__()
        self.axes = axes

    def forward(self, x):
        if self.axes == 2:
            _, _, _, _ = x.shape
        if self.axes == 3:
            _, _, _, _, _ = x.shape
        return x.flatten(2)


def next_tokens(labels):
    return labels[:, 1:].view(-1)  # warning: SHP202


class SameInput(nn.Module):
    def __init__(self, keys, values):
        super().__init__()
        self.first, self.second = nn.Linear(keys, 2), nn.Linear(values, 2)

    def forward(self, x):
        return self.first(x), self.second(x)


class Normed(nn.Module):
    def __init__(self, dim, heads=4, norm=nn.LayerNorm, is_normed=False):
        super().__init__()
        assert dim % heads == 0
        self.heads, self.size = heads, dim // heads
        self.norm = norm(dim) if is_normed else nn.Identity()

    def forward(self, x):
        return self.norm(x.unflatten(-1, (self.heads, self.size)))  # warning: SHP501


def normed(dim, norm):
    return Normed(dim, norm=norm)


# run: import types; config = types.SimpleNamespace(width=8, heads=2, head_dim=4, kernel=None)
# run: Attention(config)(torch.ones(3, 5, 8))
# run: Norm()(torch.ones(4, 4))
# run: Pooled()(torch.ones(2, 3, 4, 5))
# run: Steps()(torch.ones(2))
# run: Heads(4, 6)(torch.ones(2, 4))
# run: Classifier(4, 3)(torch.ones(2, 8))
# run: Residual(4)(torch.ones(2, 4))
# run: Asserted(4, 4)(torch.ones(2, 8))
# run: ChannelsFirst(4, 2)(torch.ones(2, 4, 5))
# run: stem(4)(torch.ones(2, 8))
# run: Literal(512)(torch.ones(2, 4))
# run: OneLayer(num_layers=2)(torch.ones(3, 2, 4))
# run: OneWay(bidirectional=True)(torch.ones(3, 2, 4))
# run: Merged(merge="other")(torch.ones(2, 4))
# run: EitherRank(2)(torch.ones(1, 2, 3, 4))
# run: next_tokens(torch.ones(2, 4))
# run: SameInput(4, 4)(torch.ones(2, 4))
# run: Normed(8, is_normed=True)(torch.ones(2, 8))
# run: normed(8, nn.LayerNorm)
