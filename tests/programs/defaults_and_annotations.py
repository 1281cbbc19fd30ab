"""Working code that leans on defaults, subclasses, annotations and sizes of 1."""

import argparse
import dataclasses
import math
import os
import unittest

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from einops import rearrange
from jaxtyping import Float, Int
from torch import Tensor, nn
from unseen import hide


def options_overridden_from_a_file():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=3)
    parser.set_defaults(**hide({"width": 5}))
    torch.ones(parser.parse_args().width) @ torch.ones(5)


def options_copied_one_by_one():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=3)
    args = parser.parse_args()
    for key, value in hide({"width": 5}).items():
        setattr(args, key, value)
    torch.ones(args.width) @ torch.ones(5)


def options_added_by_unknown_code():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=3)
    hide(lambda p: p.set_defaults(width=5))(parser)
    torch.ones(parser.parse_args().width) @ torch.ones(5)


def option_redefined():
    parser = argparse.ArgumentParser(conflict_handler="resolve")
    parser.add_argument("--width", type=int, default=3)
    parser.add_argument("--width", type=int, default=5)
    parser.add_argument("--verbose", action="count", default=0)
    torch.ones(parser.parse_args().width) @ torch.ones(5)


def option_given_after_its_default():
    parser = argparse.ArgumentParser()
    parser.set_defaults(width=3)
    parser.add_argument("--width", type=int, default=5)
    parser.add_argument("--depth", type=int, default=argparse.SUPPRESS)
    args = parser.parse_args()
    torch.ones(args.width) @ torch.ones(5)
    torch.ones(2 + hasattr(args, "depth")) @ torch.ones(2)


def option_changed_through_its_action():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=3).default = 5
    torch.ones(parser.parse_args().width) @ torch.ones(5)


@dataclasses.dataclass
class Config:
    width: int = 3
    vocabulary: int = -1


def _check_and_fill(config):
    config.width = 5


def checking_function_that_also_fills():
    config = Config()
    _check_and_fill(config)
    torch.ones(config.width) @ torch.ones(5)


class WithConfig(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.embed = nn.Embedding(config.vocabulary, config.width)


class SentinelDefault(nn.Module):
    def __init__(self, width, classes=-1, hidden=0):
        super().__init__()
        self.head = nn.Linear(width, classes) if classes > 0 else nn.Identity()
        self.wide = nn.Linear(width, hidden or width)

    def forward(self, x):
        return self.head(self.wide(x))


def build_with_sentinels(**options):
    return WithConfig(Config(**options))


# run: build_with_sentinels(vocabulary=4), SentinelDefault(3)(torch.ones(3))


class Checks(unittest.TestCase):
    def test_refusal(self):
        with self.assertRaises(RuntimeError):
            torch.ones(2) @ torch.ones(3)
        self.assertRaises(RuntimeError, lambda: torch.ones(2) @ torch.ones(3))

        def misfit():
            return torch.ones(2) @ torch.ones(3)

        self.assertRaises(RuntimeError, misfit)
        pytest.raises(RuntimeError, misfit)


# run: Checks().test_refusal()


def mapped_over_the_batch():
    def one(row):
        return torch.dot(row, torch.ones(3))

    x = torch.vmap(one)(torch.ones(4, 3))
    x.view(4)


def functional_call_with_other_weights():
    layer = nn.Linear(3, 2, bias=False)
    torch.func.functional_call(layer, {"weight": torch.ones(2, 5)}, torch.ones(5))


def mixed_precision():
    layer = nn.Linear(3, 2)
    with torch.autocast("cpu", torch.bfloat16):
        y = layer(torch.ones(3))
    y @ torch.ones(2, dtype=torch.bfloat16)


def gradient_has_the_shape_of_its_tensor():
    x = torch.ones(3, requires_grad=True)
    x.sum().backward()
    x.grad @ torch.ones(3)


def embedding_table_grown():
    embed = nn.Embedding(3, 4)
    embed.weight.data = torch.cat([embed.weight.data, torch.ones(2, 4)])
    embed(torch.tensor([4]))


def first_convolution_widened():
    conv = nn.Conv2d(3, 4, 3)
    conv.weight = nn.Parameter(conv.weight.sum(1, keepdim=True))
    conv.stride = (2, 2)
    conv(torch.ones(1, 1, 7, 7)).view(36)
    conv.padding = (1, 1)
    conv(torch.ones(1, 1, 7, 7)).view(64)


def indices_changed_through_numpy():
    index = torch.tensor([5, 5])
    index.numpy()[:] = 0
    torch.ones(2)[index]
    labels = np.array([1, 2])
    shared = torch.from_numpy(labels)
    labels -= 1
    F.one_hot(shared, 2)


def array_shuffled_or_resized():
    data = np.zeros((4, 3))
    data.shape = (3, 4)
    torch.from_numpy(data) @ torch.ones(4).double()


def nested_and_sparse():
    sparse = torch.eye(3).to_sparse()
    sparse.indices().view(2, 3), sparse.values().view(3)


def environment_gives_the_width():
    os.environ["WIDTH_FOR_A_TEST"] = "5"
    torch.ones(int(os.environ.pop("WIDTH_FOR_A_TEST", 3))) @ torch.ones(5)


def positions(length: int, width: int):
    table = torch.zeros(length, width)
    angles = torch.arange(length)[:, None] * torch.exp(torch.arange(0, width, 2) * -math.log(9))
    table[:, 0::2], table[:, 1::2] = angles.sin(), angles.cos()
    return table


def same_length(x: Float[Tensor, "batch n"], y: Float[Tensor, "batch m"]):
    return x + y


def one_of_many(
    x: Float[Tensor, "#batch 3"], y: Float[Tensor, "batch 3"]
) -> Float[Tensor, "batch 3"]:
    return x + y


def last_step(x: Float[Tensor, "batch steps width"]) -> Float[Tensor, "batch width"]:
    return x.squeeze(1)


def looked_up(
    tokens: Int[Tensor, "*batch"], table: Float[Tensor, "n d"]
) -> Float[Tensor, "*batch d"]:
    return table[tokens]


def square_grid(x):
    batch, length, width = x.shape
    side = int(length**0.5)
    return x.transpose(1, 2).view(batch, width, side, side)


def class_token_and_grid(x, side: int):
    batch, length, width = x.shape
    return rearrange(x[:, 1:], "b (h w) c -> b c h w", h=side, w=side)


def single_query(q, k):
    batch, heads, one, width = q.shape
    return (q @ k).transpose(1, 2).contiguous().view(batch, heads * width)


class Mixer(nn.Module):
    def __init__(self, length):
        super().__init__()
        self.mix = nn.Parameter(torch.ones(length, length))
        self.across = nn.Linear(length, length)

    def forward(self, x):
        batch, length, width = x.shape
        return self.mix @ x + self.across(x.mT).mT


class Graph(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width, width))

    def forward(self, x, adjacency):
        nodes, width = x.shape
        return adjacency.view(nodes, nodes) @ x @ self.weight


class Transform(nn.Module):
    def __init__(self):
        super().__init__()
        self.predict = nn.Linear(3, 9)

    def forward(self, points):
        batch, width, count = points.shape
        matrix = self.predict(points.mean(2)).view(batch, 3, 3)
        return torch.bmm(points.transpose(2, 1), matrix)


class Cache(nn.Module):
    def __init__(self):
        super().__init__()
        self.keys = torch.zeros(0)
        self.calls = 0

    def forward(self, x):
        batch, length, width = x.shape
        self.keys = torch.cat([self.keys, x], 1)
        self.calls += 1
        return self.keys[:, -1]


# run: x = torch.ones(2, 4, 3); positions(3, 4), same_length(x[0], x[1]), last_step(x[:, :1])
# run: one_of_many(x[0, :1], x[0]), looked_up(x.long(), x[0]), square_grid(x)
# run: class_token_and_grid(torch.ones(2, 5, 3), 2), Mixer(4)(x), Graph(3)(x[0], torch.ones(16))
# run: single_query(torch.ones(2, 3, 1, 4), torch.ones(4, 4)), Transform()(x.mT), Cache()(x)
