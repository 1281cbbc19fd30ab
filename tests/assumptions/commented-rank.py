import torch


def doubled(rows):  # (batch, width)
    twice = torch.relu(rows) * 2
    return twice.sum(dim=2)


# run: doubled(torch.ones(2, 3, 4))
