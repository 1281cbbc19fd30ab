"""Two tensors that share their unknown leading axes need not share `shape[1]`."""

import torch
import torch.nn.functional as F
from torch import nn
from unseen import hide

x = hide(torch.ones(1, 3, 16, 16))
a = nn.Conv2d(3, 8, 3)(x)
b = F.conv2d(a, torch.ones(8, 1, 3, 3), groups=a.shape[1])
c = nn.Conv2d(8, 16, 3)(b)
d = F.conv2d(c, torch.ones(16, 1, 3, 3), groups=c.shape[1])
e = F.conv2d(a, torch.ones(8, 1, 3, 3), groups=a.size(1))
f = F.conv2d(c, torch.ones(16, 1, 3, 3), groups=c.size(1))
