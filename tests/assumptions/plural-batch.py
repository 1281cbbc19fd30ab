import torch
from unseen import hide

best = torch.rand(int(hide(1)), 10).topk(5, 1).indices.t()
best[:3].view(-1)
