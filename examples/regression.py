"""Fits a linear model to data without noise, so the loss should fall to zero."""

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
features = torch.randn(100, 3)
prices = features @ torch.tensor([2.0, -1.0, 0.5])

model = nn.Linear(3, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for _ in range(100):
    optimizer.zero_grad()
    loss = F.mse_loss(model(features), prices)
    loss.backward()
    optimizer.step()
print(f"loss: {loss.item():.3f}")
