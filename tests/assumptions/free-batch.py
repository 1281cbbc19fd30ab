import torch


def mixed(x):
    batch, width = x.shape
    return torch.ones(3, 8) @ x


# run: mixed(torch.ones(8, 2))
