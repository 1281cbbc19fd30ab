"""Batches that cannot be made, or that are not what the loop expects."""

import torch
from torch.utils.data import DataLoader, Dataset, TensorDataset


class Sentences(Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return torch.ones(index + 1), 0


def short_last_batch():
    for (x,) in DataLoader(TensorDataset(torch.zeros(103, 6)), batch_size=10):
        x.view(10, 6)  # error: SHP201


def ragged_items():
    for _ in DataLoader(Sentences(), batch_size=6, shuffle=True):  # error: SHP403
        pass


def unequal_lengths():
    return TensorDataset(torch.zeros(10, 3), torch.zeros(9))  # error: SHP404
