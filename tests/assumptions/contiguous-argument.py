import torch


def flattened(x):
    rows, columns = x.shape
    return x.unsqueeze(0).transpose(1, 2).view(-1)


# run: flattened(torch.ones(2, 3).t())
