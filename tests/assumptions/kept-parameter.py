import torch
from torch import nn

narrow, wide = nn.Linear(1, 2, bias=False), nn.Linear(3, 2, bias=False)
for one, other in zip(narrow.parameters(), wide.parameters(), strict=True):
    one.data = one.data + other.data
narrow(torch.ones(5, 3))
