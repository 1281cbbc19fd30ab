"""Predicts the next value of a signal from a window of the values before it."""

import numpy as np
import torch
from torch import nn

WINDOW = 20


def load_windows():
    signal = np.linspace(0, 1, 1000)
    return torch.from_numpy(signal.reshape(-1, WINDOW)).float()


if __name__ == "__main__":
    model = nn.Sequential(nn.Linear(WINDOW, 32), nn.Tanh(), nn.Linear(32, 1))
    print(model(load_windows()).shape)
