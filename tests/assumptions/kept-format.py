import torch
import torch.nn.functional as F

images = torch.rand(2, 8, 8, 3, device="meta").permute(0, 3, 1, 2)
F.conv2d(images, torch.ones(4, 3, 3, 3, device="meta")).view(2, -1)
