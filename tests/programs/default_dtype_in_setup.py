"""A function that nobody is seen to call may have set the default dtype before any other runs."""

import torch
from torch import nn


def set_up():
    torch.set_default_dtype(torch.float64)


def uses_doubles():
    return nn.Linear(3, 2)(torch.ones(3, dtype=torch.float64))


def uses_integers():
    return nn.Linear(3, 2)(torch.ones(3, dtype=torch.int64))  # error: SHP601
