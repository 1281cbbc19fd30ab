import torch
from torch import nn
from unseen import hide


class Batches:
    def __init__(self, count):
        self.count, self.index = count, 0

    def __iter__(self):
        return self

    def __next__(self):
        if self.index >= self.count:
            self.index = 0
            raise StopIteration
        self.index += 1
        return torch.ones(8, 5), torch.zeros(8)


def of_unknown_length():
    for inputs, _ in Batches(hide(3)):
        out = nn.Linear(5, 2)(inputs)  # shape: (8, 2)
    return out


def of_known_length():
    joined = torch.cat([inputs for inputs, _ in Batches(2)])  # shape: (16, 5)
    return joined


def too_narrow():
    for inputs, _ in Batches(3):
        nn.Linear(4, 2)(inputs)  # error: SHP101
