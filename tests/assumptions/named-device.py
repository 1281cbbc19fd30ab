import torch
from torch import nn


def moved(device):
    return nn.Linear(2, 1).to(device)(torch.ones(2).double())


# run: moved(torch.float64)
