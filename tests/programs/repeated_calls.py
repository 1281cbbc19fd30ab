"""Calls that look like earlier ones, and differ in something that they read or change."""

import torch
from torch import nn

width = 4
sizes = {"out": 3}


class Stack(nn.Module):
    depth = 3

    def __init__(self, inner):
        super().__init__()
        self.layers = nn.Sequential(*[nn.Linear(inner, inner) for _ in range(4)])
        self.seen = []

    def forward(self, x, tail=[2]):  # noqa: B006
        self.seen.append(x.shape[0])
        y = self.layers(x).unsqueeze(-1)
        return y.repeat(1, 1, width + sizes["out"] + self.depth + tail[0]), tail


def scaled(factor):
    def apply(x):
        return model(x)[0].repeat(factor, 1, 1)

    def change(new):
        nonlocal factor
        factor = new

    return apply, change


models = [Stack(5) for _ in range(4)]
model, x = models[3], torch.ones(2, 5)
for each in models:
    y, tail = each(x)
y = model(x)[0]  # shape: (2, 5, 12)
width = 5
y = model(x)[0]  # shape: (2, 5, 13)
sizes["out"] = 4
y = model(x)[0]  # shape: (2, 5, 14)
Stack.depth = 4
y = model(x)[0]  # shape: (2, 5, 15)
tail[0] = 3
y = model(x)[0]  # shape: (2, 5, 16)
seen = torch.ones(len(model.seen), len(models[2].seen))  # shape: (6, 1)
models[2].layers[3] = nn.Linear(5, 7)
y = models[2](x)[0]  # shape: (2, 7, 16)
y = models[1](x)[0]  # shape: (2, 5, 16)
first, second = Stack(5)(x)[0], Stack(5)(x)[0]
first.unsqueeze_(0)
y = second  # shape: (2, 5, 16)

apply, change = scaled(1)
for _ in range(4):
    model.seen.clear()
    y = apply(x)
change(2)
model.seen.clear()
y = apply(x)  # shape: (4, 5, 16)
