"""Python that changes what a later line sees."""

from functools import cached_property
from unittest import mock

import numpy as np
import torch
from torch import nn


class Settings:
    width = 4


def list_edited_ahead_of_its_loop():
    rows = [torch.ones(2), torch.ones(3), torch.ones(4)]
    total = torch.zeros(2)
    for place, row in enumerate(rows):
        total = total + row
        if place < 2:
            rows[place + 1] = rows[place + 1][:2]


def list_shortened_by_its_loop():
    rows = [torch.ones(2), torch.ones(3), torch.ones(2)]
    for row in rows:
        row + torch.ones(2)
        del rows[0]


def list_edited_under_zip():
    rows = [torch.ones(2), torch.ones(3)]
    for row, _ in zip(rows, "ab"):
        row + torch.ones(2)
        rows[1] = torch.ones(2)


def list_edited_behind_its_loop():
    rows = [torch.ones(2), torch.ones(3)]
    for place, row in enumerate(rows):
        rows[place] = row + torch.ones(2)  # error: SHP401


def numpy_integer_is_no_int():
    width = np.array([3, 4])[0]
    return torch.ones(5 if isinstance(width, int) else 3) + torch.ones(3)


def cached_in_a_local_class():
    class Local:
        width = 2

        @cached_property
        def row(self):
            return torch.ones(self.width)

    local = Local()
    _ = local.row
    local.width = 3
    return local.row + torch.ones(2)


def patched_in_a_block():
    with mock.patch.object(Settings, "width", 6):
        return torch.ones(Settings.width) + torch.ones(6)


@mock.patch.object(Settings, "width", 6)
def patched_by_a_decorator():
    return torch.ones(Settings.width) + torch.ones(6)


WIDTH = 4


@mock.patch("__main__.WIDTH", 6)
def global_patched_by_a_decorator():
    return torch.ones(WIDTH) + torch.ones(6)


def patched_by_a_fixture(monkeypatch):
    monkeypatch.setattr(Settings, "width", 6)
    return torch.ones(Settings.width) + torch.ones(6)


class Cache(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("mean", torch.zeros(2))
        self.register_buffer("total", torch.zeros(2))

    def observe(self, x):
        self.mean.resize_as_(x).copy_(x)
        torch.add(x, x, out=self.total)

    def forward(self):
        return self.mean + torch.ones(5), self.total + torch.ones(5)


class Restored(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.ones(2)

    def restore(self, saved):
        for name, value in saved.items():
            setattr(self, name, value)

    def forward(self):
        return self.scale + torch.ones(5)


# run: patched_by_a_fixture(__import__("pytest").MonkeyPatch())
# run: (cache := Cache()).observe(torch.ones(5)), cache()
# run: (restored := Restored()).restore({"scale": torch.ones(5)}), restored()
