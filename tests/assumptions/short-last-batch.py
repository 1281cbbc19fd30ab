import torch
from torch.utils.data import DataLoader, TensorDataset
from unseen import hide

for (x,) in DataLoader(TensorDataset(torch.rand(int(hide(16)), 3)), batch_size=8):
    x + torch.ones(8, 3)
