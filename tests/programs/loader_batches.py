"""What a DataLoader makes of its items."""

from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, Dataset, IterableDataset, TensorDataset, random_split
from tqdm import tqdm, trange


class Box(NamedTuple):
    corner: torch.Tensor
    area: float


class Records(Dataset):
    def __len__(self):
        return 12

    def __getitem__(self, index):
        box = Box(torch.zeros(2), 0.5)
        return {"pixels": np.zeros((3, 8), np.uint8), "label": index, "box": box, "name": "cat"}


class Sentences(Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return torch.ones(index + 1, 7)


class Stream(IterableDataset):
    def __iter__(self):
        for _ in range(10):
            yield torch.zeros(5)


batch = next(iter(DataLoader(Records(), batch_size=4)))
pixels = batch["pixels"]  # shape: (4, 3, 8) uint8
label = batch["label"]  # shape: (4,) int64
area = batch["box"].area  # shape: (4,) float64

train, held_out = random_split(TensorDataset(torch.rand(50, 6), torch.rand(50)), [0.8, 0.2])
for _ in trange(2):
    with tqdm(DataLoader(train, batch_size=8, shuffle=True)) as bar:
        for x, _ in bar:
            rows = x  # shape: (8, 6)
            bar.set_postfix(loss=0.0)

single, _ = next(iter(DataLoader(held_out, batch_size=None)))
one = single  # shape: (6,)

for streamed in DataLoader(Stream(), batch_size=4, drop_last=True):
    full = streamed  # shape: (4, 5)

for sentence in DataLoader(Sentences(), batch_size=1, shuffle=True):
    sentence @ torch.ones(7, 2)
for step, padded in enumerate(DataLoader(Sentences(), batch_size=2, collate_fn=pad_sequence)):
    padded.view(2 * step + 2, 2, 7)
