import torch
from torch.utils.data import DataLoader, TensorDataset
from unseen import hide

(x,) = next(iter(DataLoader(TensorDataset(torch.rand(int(hide(5)), 3)), batch_size=8)))
x + torch.ones(5, 3)
