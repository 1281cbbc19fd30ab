import torch


def table(dim):
    return torch.zeros(dim).permute(1, 0)


# run: table((2, 3))
