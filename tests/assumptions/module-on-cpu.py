import torch
from torch import nn


class Shifted(nn.Module):
    def forward(self, x):  # never runs
        x = x + torch.ones(4, device=x.device)
        return x * torch.ones(4).cuda()
