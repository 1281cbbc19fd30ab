import torch

x = torch.rand(2, 3)
if x.sum() < 0:
    x @ x
