import torch
from torch import nn

images = torch.rand(2, 8, 8, 3).permute(0, 3, 1, 2)
layer = nn.Conv2d(3, 4, 3, dilation=2, dtype=torch.float64)
layer(images.double()).view(2, -1)
