"""Later epochs run one batch that stands for all, and what only they do is still checked."""

import torch
from torch.utils.data import DataLoader, TensorDataset


def branch_of_later_epochs():
    model = torch.nn.Linear(4, 2)
    loader = DataLoader(TensorDataset(torch.zeros(50, 4)), batch_size=8)
    for epoch in range(20):
        for (x,) in loader:
            model(x).sum().backward()
            if epoch > 1:
                x @ x  # error: SHP101
