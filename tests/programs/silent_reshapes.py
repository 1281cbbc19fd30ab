"""Reshapes that stand where a transpose was meant, and regroupings that look like them."""

import torch
import torch.nn.functional as F
from torch import nn


class Heads(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.project = nn.Linear(width, width)

    def forward(self, x):
        batch, length, _ = x.shape
        x = self.project(x)
        x.view(batch, -1, self.heads, self.size).transpose(1, 2)
        _ = x.view(batch * self.heads, -1, self.size)  # warning: SHP903
        return x.view(batch, self.heads, length, self.size)  # warning: SHP903


Heads(64, 4)(torch.randn(2, 16, 64))


def merge_heads(x):
    batch, heads, length, width = x.shape
    x.transpose(1, 2).reshape(batch, length, heads * width)
    return x.reshape(batch, length, heads * width)  # warning: SHP903


def to_tokens(x):
    batch, channels, height, width = x.shape
    x.view(batch, channels, -1).transpose(1, 2)
    return x.view(batch, height * width, channels)  # warning: SHP903


def with_real_sizes():
    image = torch.rand(3, 32, 32)
    image.view(32, 32, 3)  # warning: SHP903
    nn.Embedding(9, 16)(torch.zeros(32, 10).long()).view(10, 32, -1)  # warning: SHP903


def pixel_shuffle(x, factor):
    batch, channels, height, width = x.shape
    x = x.view(batch, -1, factor, factor, height, width).permute(0, 1, 4, 2, 5, 3)
    return x.reshape(batch, -1, height * factor, width * factor)


def windows_and_back(x, size):
    batch, height, width, channels = x.shape
    x = x.view(batch, height // size, size, width // size, size, channels)
    windows = x.transpose(2, 3).reshape(-1, size, size, channels)
    x = windows.view(batch, height // size, width // size, size, size, -1)
    return x.transpose(2, 3).reshape(batch, height, width, channels)


def channel_shuffle(x, groups):
    batch, channels, height, width = x.shape
    x = x.view(batch, groups, -1, height, width).transpose(1, 2)
    return x.reshape(batch, channels, height, width)


def relative_shift(scores):
    batch, queries, keys = scores.shape
    padded = F.pad(scores, (1, 0)).view(batch, keys + 1, queries)
    return padded[:, 1:].view(batch, queries, keys)


def shift_without_padding(x):
    size = x.shape
    return x.reshape(size[0], size[2], size[1])[:, 1:]


def shift_for_each_head(scores):
    batch, heads, queries, keys = scores.shape
    return scores.reshape(batch, heads, keys, queries)[:, :, 1:]


def stack_frames(x):
    batch, length, width = x.shape
    return x.reshape(batch, length // 2, 2 * width), x.view(batch * length, 1, width)


def one_table_for_a_batch_of_one(x):
    batch, length, width = x.shape
    return torch.ones(length, 8).view(batch, length, -1)


def sizes_that_reappear_by_chance():
    torch.rand(4, 16, 64).view(64, 4, 16)
    torch.rand(16, 8, 128).view(128, 16, 8)
    torch.rand(10, 12, 50).view(-1, 10)
    torch.arange(24).view(2, 3, 4).view(4, 3, 2)
    torch.rand(60, 40).view(40, 60)


# run: merge_heads(torch.ones(2, 3, 4, 5)), to_tokens(torch.ones(2, 3, 4, 5))
# run: pixel_shuffle(torch.ones(2, 8, 3, 5), 2), windows_and_back(torch.ones(2, 4, 6, 3), 2)
# run: channel_shuffle(torch.ones(2, 6, 3, 3), 2), relative_shift(torch.ones(2, 3, 5))
# run: shift_without_padding(torch.ones(2, 3, 5)), stack_frames(torch.ones(2, 4, 3))
# run: shift_for_each_head(torch.ones(2, 3, 4, 5))
# run: one_table_for_a_batch_of_one(torch.ones(1, 4, 3))


def noise_has_no_order():
    return torch.randn(4, 30, 64).view(4, 64, 30)


def sizes_that_divide_each_other():
    tokens = nn.Linear(8, 64)(torch.randn(2, 32, 8))
    _ = tokens.view(2, 32, 4, 16)
    tokens.view(2, 4, 32, 16)  # warning: SHP903
    attended = torch.randn(2, 4, 32, 10) @ torch.randn(2, 4, 10, 16)
    attended.view(2, 32, 64)  # warning: SHP903
    nn.Conv2d(3, 64, 1)(torch.randn(2, 3, 16, 8)).view(2, 16, -1)


def undone_after_elementwise_work(x):
    batch, length, width = x.shape
    first = x.view(batch, width, length)
    second = x.exp().view(batch, width, length)
    return (first + F.dropout(second).relu()).view(batch, length, width)


def undone_after_a_convolution(x):
    batch, length, width = x.shape
    mixed = x.view(batch, width, length)  # warning: SHP903
    mixed = F.conv1d(mixed, torch.ones(width, width, 1))
    return mixed.view(batch, length, width)  # warning: SHP903


# run: undone_after_elementwise_work(torch.ones(2, 3, 4))
# run: undone_after_a_convolution(torch.ones(2, 3, 4))


def viewed_by_the_sizes_of_its_twin(first, second, other):
    batch, regions, _ = first.shape
    scores = torch.einsum("abk,uvk->abuv", second, first)
    others = torch.einsum("abk,uvk->abuv", second, other) - torch.eye(batch)[:, None, :, None]
    return torch.cat([scores, others], dim=2).view(batch, regions, -1)


# run: viewed_by_the_sizes_of_its_twin(*torch.ones(3, 2, 3, 4))


def repeated_init(weight, draw=nn.init.normal_):
    outputs, inputs, _, _ = weight.shape
    kernel = draw(weight.new_zeros(weight.shape)).transpose(0, 1)
    return kernel.contiguous().view(outputs, inputs, -1)


# run: repeated_init(torch.ones(4, 3, 2, 2))
