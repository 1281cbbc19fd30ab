"""Arrays that torch refuses."""

import numpy as np
import torch
from torch import nn


def double_into_float():
    data = torch.from_numpy(np.random.rand(8, 4))
    return nn.Linear(4, 2)(data)  # error: SHP601


def bytes_divided_into_double():
    pixels = np.zeros((8, 4), dtype=np.uint8) / 255
    return nn.Linear(4, 2)(torch.tensor(pixels))  # error: SHP601


def reversed_channels():
    image = np.zeros((4, 4, 3))
    return torch.from_numpy(image[..., ::-1])  # error: SHP801


def view_of_transposed():
    image = np.zeros((4, 5, 3)).transpose(2, 0, 1)
    return torch.from_numpy(image).view(-1)  # error: SHP202
