"""Arrays keep NumPy's meanings and dtypes on their way to torch."""

import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)
table = rng.normal(size=(10, 6))
scaled = (table - table.mean(axis=0)) / table.std()
features = torch.from_numpy(scaled.astype(np.float32))  # shape: (10, 6) float32
outputs = nn.Linear(6, 2)(features)  # shape: (10, 2)
precise = nn.Linear(6, 2).double()(torch.from_numpy(scaled))  # shape: (10, 2) float64

single = table.astype("float32")
single += np.ones(6)
single = np.clip(single / 255.0, 0, 1)
still_single = nn.Linear(6, 2)(torch.from_numpy(single))  # shape: (10, 2) float32
times_scalar = features * np.sqrt(2.0)  # shape: (10, 6) float32

image = torch.rand(3, 4, 5).numpy()
hwc = torch.from_numpy(image.transpose(1, 2, 0))  # shape: (4, 5, 3)
kept = torch.from_numpy(image[0].transpose(0, 1))  # shape: (4, 5)
repeated = torch.from_numpy(image.repeat(2, 0))  # shape: (6, 4, 5)
mirrored = torch.from_numpy(image[:, :, ::-1].copy())  # shape: (3, 4, 5)
restored = torch.from_numpy(image[::-1][::-1])  # shape: (3, 4, 5)
picked = torch.from_numpy(image[0, :, [1, 2]])  # shape: (2, 4)
padded = torch.tensor(np.pad(image[0], ((1, 1), (0, 2)))[np.newaxis])  # shape: (1, 6, 7)
stacked = torch.tensor(np.stack([np.eye(3)] * 2, axis=-1))  # shape: (3, 3, 2) float64
labels = torch.from_numpy(np.array([[0, 1], [1, 2], [2, 0]]))  # shape: (3, 2) int64

grid = np.zeros(12)
grid.resize(3, 4)
resized = torch.from_numpy(grid)  # shape: (3, 4)
row = np.zeros(12)
row.shape = (2, 6)
reshaped = torch.from_numpy(row) @ torch.ones(6, 1, dtype=torch.float64)

side = int(np.sqrt(49))
flat = nn.Linear(np.prod((1, side, side)), 3)(torch.rand(2, 49))  # shape: (2, 3)
