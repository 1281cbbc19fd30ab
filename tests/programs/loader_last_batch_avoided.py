"""The last of these batches is short, and none of these loops trips over it."""

import itertools

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset

data = TensorDataset(torch.zeros(103, 6))
loader = DataLoader(data, batch_size=10)

for (x,) in DataLoader(data, batch_size=10, drop_last=True):
    x.view(10, 2, 3)

for (x,) in loader:
    if x.size(0) != 10:
        continue
    x.view(10, 2, 3)

for step, (x,) in enumerate(loader):
    if step == len(loader) - 1:
        break
    x.view(10, 2, 3)

for step, (x,) in enumerate(loader):
    x.view(10, 2, 3)
    if step == 5:
        break

for _, (x,) in zip(range(5), loader):
    x.view(10, 2, 3)

for (x,) in itertools.islice(loader, 5):
    x.view(10, 2, 3)

batches = iter(loader)
for _ in range(5):
    next(batches)[0].view(10, 2, 3)

torch.cat([x for (x,) in loader]).view(103, 6)
torch.from_numpy(np.concatenate([x.numpy() for (x,) in loader])).view(103, 6)
