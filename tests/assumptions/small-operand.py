import torch


def masked(x, mask):
    batch, length, width = x.shape
    hidden = x.relu() * mask
    return hidden.permute(3, 2, 1, 0)


# run: masked(torch.ones(2, 3, 4), torch.ones(5, 1, 1, 1))
