import torch
from torch.utils.data import DataLoader, TensorDataset
from unseen import hide

for (x,) in DataLoader(TensorDataset(torch.rand(6, 5, 4)), batch_size=hide(None)):
    torch.mm(x, torch.ones(4, 2))
