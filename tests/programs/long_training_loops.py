"""What happens only late in a long loop is checked, on samples that earlier rounds have stored."""

import random

import numpy as np
import torch
from unseen import hide


class RingBuffer:
    def __init__(self, capacity):
        self.capacity, self.slots, self.position = capacity, [], 0

    def push(self, *transition):
        if len(self.slots) < self.capacity:
            self.slots.append(None)
        self.slots[self.position] = transition
        self.position = (self.position + 1) % self.capacity

    def sample(self, count):
        return map(np.stack, zip(*random.sample(self.slots, count), strict=True))


def learning_starts_late():
    for step in range(10_000_000):
        x = torch.zeros(2, 3) + 1
        if step > 500 and step % 4 == 0:
            x @ x  # warning: SHP101


def replayed_transitions():
    memory = RingBuffer(100)
    for _ in range(5000):
        memory.push(np.zeros(4), np.zeros(2))
        if len(memory.slots) > 8:
            states, actions = memory.sample(8)
            x = torch.from_numpy(states)  # shape: (8, 4)


def sizes_from_numpy_arithmetic():
    is_odd = np.mod(4, 2) == 1
    x = torch.zeros(3 if is_odd else 2)  # shape: (2,)
    y = torch.zeros(int(np.floor_divide(9, 2)))  # shape: (4,)


def set_up_in_the_first_round():
    for index, _ in enumerate(hide([1, 2])):
        if index == 0:
            torch.ones(2, 3) @ torch.ones(2, 3)  # error: SHP101


def no_first_round():
    x = torch.ones(3)
    for index, _ in enumerate(hide([])):
        if index == 0:
            x = torch.ones(4)
    x + torch.ones(3)
