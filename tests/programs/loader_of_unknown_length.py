"""Loops over data whose length, or whose very kind, the source does not fix."""

import itertools

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from unseen import hide

DATA = TensorDataset(torch.rand(int(hide(22)), 6))


def unknown_data_set():
    for _ in DataLoader(hide([1, 2, 3]), batch_size=2):
        torch.zeros(2, 3) @ torch.zeros(2, 3)  # error: SHP101


def wrong_for_any_batch():
    for (x,) in DataLoader(DATA, 8):
        nn.Linear(5, 1)(x)  # error: SHP101


def short_last_batch():
    for (x,) in DataLoader(DATA, 8, shuffle=True):
        F.mse_loss(x + torch.ones(8, 6), x)  # warning: SHP401


def first_batch():
    (x,) = next(iter(DataLoader(DATA, 8)))  # shape: (8, 6)
    x + torch.ones(7, 6)  # warning: SHP401


def dropped():
    for (x,) in DataLoader(DATA, 8, drop_last=True):
        x + torch.ones(8, 6)


def even():
    for (x,) in DataLoader(TensorDataset(torch.rand(int(hide(3)) * 8, 6)), 8):
        x + torch.ones(8, 6)


def skipped():
    loader = DataLoader(DATA, 8)
    for (x,) in loader:
        if len(x) < 8:
            continue
        x + torch.ones(8, 6)
    for step, (x,) in enumerate(loader):
        if step == len(loader) - 1:
            break
        x + torch.ones(8, 6)
    for step, (x,) in enumerate(loader):
        if step < len(DATA) // 8:
            x + torch.ones(8, 6)
    for _, (x,) in zip(range(len(DATA) // 8), loader):
        x + torch.ones(8, 6)
    batches = iter(loader)
    for _ in range(len(DATA) // 8):
        next(batches)[0] + torch.ones(8, 6)


def cycle(loader):
    while True:
        for batch in loader:  # noqa: UP028
            yield batch


def endless_generator():
    batches = cycle(DataLoader(DATA, 8))
    for step in range(1000):
        (x,) = next(batches)
        if step > 20:
            nn.Linear(5, 1)(x)  # error: SHP101


def endless_iterator():
    batches = itertools.cycle(DataLoader(DATA, 8))
    for _ in range(4):
        next(batches)
    nn.Linear(5, 1)(next(batches)[0])  # error: SHP101


def restarted():
    loader = DataLoader(DATA, 8)
    batches, step = iter(loader), 0
    while True:
        try:
            (x,) = next(batches)
        except StopIteration:
            batches = iter(loader)
            (x,) = next(batches)
        step += 1
        if step > hide(5):
            break
    nn.Linear(5, 1)(x)  # error: SHP101
