"""Multi-head self-attention."""

import torch
from torch import nn


class SelfAttention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, x):
        batch, length, width = x.shape
        qkv = self.qkv(x).view(batch, length, 3, self.heads, width // self.heads)
        q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        weights = (q @ k.transpose(-2, -1) / q.size(-1) ** 0.5).softmax(dim=-1)
        mixed = (weights @ v).transpose(1, 2)
        return self.out(mixed.reshape(batch, length, width))


if __name__ == "__main__":
    attention = SelfAttention(width=64, heads=4)
    print(attention(torch.randn(8, 10, 64)).shape)
