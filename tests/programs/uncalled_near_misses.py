"""Library code that works, though nothing in the file shows how it is called."""

import itertools
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn


class OptionalProjection(nn.Module):
    def __init__(self, inner, outer, stride=1):
        super().__init__()
        self.conv = nn.Conv2d(inner, outer, 3, stride, 1)
        self.skip = nn.Conv2d(inner, outer, 1, stride) if stride > 1 or inner != outer else None

    def forward(self, x):
        return self.conv(x) + (x if self.skip is None else self.skip(x))


# run: OptionalProjection(4, 4)(torch.ones(1, 4, 6, 6))


class TwoFlags(nn.Module):
    def __init__(self, width, bidirectional=False, doubled=False):
        super().__init__()
        self.rnn = nn.GRU(width, width, bidirectional=bidirectional)
        self.head = nn.Linear(2 * width if doubled else width, 1)

    def forward(self, x):
        return self.head(self.rnn(x)[0])


# run: TwoFlags(3, True, True)(torch.ones(4, 2, 3))


class OptionalCondition(nn.Module):
    def __init__(self, width, conditional=False):
        super().__init__()
        self.layer = nn.Linear(2 * width if conditional else width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, x, condition=None):
        x = self.norm(x)
        if condition is not None:
            x = torch.cat([x, self.norm(condition)], -1)
        return self.layer(x)


# run: OptionalCondition(3, True)(torch.ones(2, 3), torch.ones(2, 3))


class NoConditionByDefault(nn.Module):
    def __init__(self, width, extra=0):
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.layer = nn.Linear(width + extra, width)

    def forward(self, x, condition=None):
        x = self.norm(x)
        return self.layer(x if condition is None else torch.cat([x, condition], -1))


# run: NoConditionByDefault(3)(torch.ones(2, 3))


class SetUpLater(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("table", torch.zeros(1, 1))

    def fit(self, x):
        self.table.resize_(x.shape[1], 4)

    def forward(self, x):
        return x.view(-1, 3) @ self.table


# run: m = SetUpLater(); m.fit(torch.ones(2, 3)); m(torch.ones(2, 3))


class Memory:
    def __init__(self):
        self.rows = []
        self.groups = {"rewards": []}

    def push(self, row):
        rows = self.rows
        rows.append(row)
        for group in self.groups.values():
            group.append(row)

    def batch(self):
        return torch.stack(self.rows), torch.stack(self.groups["rewards"])


# run: m = Memory(); m.push(torch.ones(2)); m.batch()


class FilledByItsOwner(nn.Module):
    def __init__(self):
        super().__init__()
        self.branches = nn.ModuleList()

    def forward(self, x):
        return torch.cat([branch(x) for branch in self.branches])


# run: m = FilledByItsOwner(); m.branches.append(nn.ReLU()); m(torch.ones(2))


class GrowsByMethod(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(3, 4))
        self.head = nn.Linear(8, 1)

    def finish(self):
        self.body.add_module("widen", nn.Linear(4, 8))

    def forward(self, x):
        return self.head(self.body(x))


# run: m = GrowsByMethod(); m.finish(); m(torch.ones(2, 3))


class Abstract(nn.Module):
    width = 0

    def __init__(self):
        super().__init__()
        self.head = nn.Linear(self.width, 2)

    def forward(self, x):
        return self.head(x.view(-1, 6))


# run: type("Concrete", (Abstract,), {"width": 6})()(torch.ones(2, 6))


class OneAxisOnly(nn.Module):
    def __init__(self, outputs=1):
        super().__init__()
        self.head = nn.Linear(8, outputs)

    def forward(self, x):
        batch, _ = x.shape
        return self.head(x).view(batch)


# run: OneAxisOnly()(torch.ones(2, 8))


def one_step(x, weight):
    batch, steps, width = x.shape
    return x.view(batch, width) @ weight


def one_sample(x):
    batch, channels, height, width = x.shape
    return x.view(channels, height * width)


def squeezed_then_multiplied(x, weight):
    batch, steps, width = x.shape
    return torch.mm(x.squeeze(1), weight)


def either_rank(x):
    if x.dim() == 3:
        x = x[None]
    batch, channels, height, width = x.shape
    return F.avg_pool2d(x, 2)


def pooled_to_one_cell(x):
    batch, channels, height, width = x.shape
    return F.avg_pool2d(x, 4).view(batch, channels)


def takes_an_array(x):
    rows, columns = x.shape
    return x.transpose(1, 0).repeat(2, 0).reshape(2 * columns, rows).max(0)[0]


def half_swapped(x):
    first, second = x.chunk(2, -1)
    return x * torch.cat([-second, first], -1)


def odd_and_even(x):
    batch, length = x.shape
    return x[:, ::2] + x[:, 1::2]


def padded_to_a_multiple(x, size):
    batch, length = x.shape
    return F.pad(x, (0, -length % size)).view(batch, -1, size)


def one_hot_or_labels(scores, targets, one_hot=False):
    batch, classes = scores.shape
    if one_hot:
        return (scores * targets).sum(1)
    return scores.gather(1, targets.view(batch, 1))


def bias_of_one_or_two_rows(x, shared=True):
    bias = torch.zeros(1 if shared else 2, 3)
    return x.view(4, 3) + bias if shared else x.view(2, 3) + bias


def validated_elsewhere(x, kind="flat"):
    x = x.view(2, 3, 4)
    if kind == "flat":
        x = x.flatten(1)
    if kind.lower() == "flat":
        return torch.mm(x, x.t())
    return torch.bmm(x, x.mT)


def exhaustive_chain(x, kind):
    x = x.view(2, 3)
    if kind == "a":
        x = x.repeat(1, 2)
    elif kind == "b":
        x = torch.cat([x, x], 1)
    return x.view(2, 6)


def thresholds(x, depth):
    x = x.view(2, 3)
    if depth > 2:
        x = x.repeat(1, 2)
    if depth > 3:
        return x.view(12)
    return x


# run: one_step(torch.ones(2, 1, 3), torch.ones(3)), one_sample(torch.ones(1, 2, 3, 4))
# run: squeezed_then_multiplied(torch.ones(2, 1, 3), torch.ones(3, 2))
# run: either_rank(torch.ones(2, 4, 4)), pooled_to_one_cell(torch.ones(2, 3, 4, 4))
# run: takes_an_array(torch.ones(2, 3).numpy()), half_swapped(torch.ones(2, 4))
# run: odd_and_even(torch.ones(2, 4)), padded_to_a_multiple(torch.ones(2, 5), 4)
# run: one_hot_or_labels(torch.ones(2, 3), torch.ones(2).long())
# run: bias_of_one_or_two_rows(torch.ones(12)), validated_elsewhere(torch.ones(24))
# run: exhaustive_chain(torch.ones(6), "a"), thresholds(torch.ones(6), 4)


def point_on_a_circle(angle):
    _, _ = angle.shape
    return torch.cat([torch.cos(angle), torch.sin(angle)], -1) + torch.ones(2)


def stop_letters(x, alphabet):
    letters = np.array([*alphabet, ""])
    return torch.matmul(x, torch.tensor(letters == "*", dtype=torch.float))


class SizedByMetadata(nn.Module):
    def __init__(self, metadata=None):
        super().__init__()
        self.layer = nn.Linear((metadata or {}).get("width", 0), 4)

    def forward(self, x):
        return self.layer(x.view(-1, 6))


# run: point_on_a_circle(torch.ones(3, 1)), stop_letters(torch.ones(2, 3), "a*")
# run: SizedByMetadata({"width": 6})(torch.ones(12))


class Bank(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("keys", torch.empty(0))

    def forward(self, x, level):
        return x @ self.keys[level].transpose(-2, -1)


class Detector(nn.Module):
    def __init__(self):
        super().__init__()
        self.bank = Bank()

    def forward(self, x):
        return self.bank(x, x.dim() - 2)


class Hypothesis(NamedTuple):
    tokens: torch.Tensor

    def doubled(self):
        return self._replace(tokens=self.tokens * 2)._asdict()


def weights_for_each_level(features, pooled, levels: int):
    batch, _, _, _ = features.shape
    return nn.Conv2d(4, levels, 1)(pooled).reshape(batch, 1, levels, 1)


def repeated_by_an_array(counts):
    return list(itertools.repeat(0.0, np.cumsum(np.ones(3, dtype=int))[-1:].reshape(())))


def packs_in_a_loop(samples):
    pack = {"tokens": [*samples]}
    for _ in samples:
        pack = {"tokens": pack["tokens"].copy()}


# run: (d := Detector()).bank.register_buffer("keys", torch.ones(1, 2, 3)), d(torch.ones(4, 3))
# run: Hypothesis(torch.ones(2)).doubled(), repeated_by_an_array(1), packs_in_a_loop([1])
# run: weights_for_each_level(torch.ones(2, 4, 3, 3), torch.ones(2, 4, 1, 1), 6)


def planes_of_different_sizes(planes):
    luma, chroma = (plane.unsqueeze(0).unsqueeze(0) for plane in planes)
    return torch.cat([luma, F.interpolate(chroma, scale_factor=2, mode="bilinear")], dim=1)


class Clamp(nn.Module):
    def __init__(self, low=None, high=None):
        super().__init__()
        self.low, self.high = low, high

    def forward(self, x):
        return x.clamp(min=self.low, max=self.high)


def width_given_as_a_negative_number(settings):
    return nn.Linear(settings["width"] * -settings["steps"], 2)


class other:
    Tensor = np.ndarray


def tensor_of_another_framework(x: other.Tensor):
    return 1 - (x > 0)


# run: planes_of_different_sizes([torch.ones(4, 4), torch.ones(2, 2)]), Clamp(0)(torch.ones(2))
# run: width_given_as_a_negative_number({"width": 2, "steps": -1})
# run: tensor_of_another_framework(np.ones(2))
