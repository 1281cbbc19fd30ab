"""A caller chooses the loader's options, and each function works for some choice."""

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset, TensorDataset

IMAGES = TensorDataset(torch.zeros(103, 2, 3))


class Sentences(Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return torch.ones(index + 1)


def any_batch_size(batch_size):
    for (x,) in DataLoader(IMAGES, batch_size):
        nn.Linear(6, 1)(x.flatten(1))


def any_drop_last(drop_last):
    for (x,) in DataLoader(IMAGES, 10, drop_last=drop_last):
        x.view(10, 6)


def any_collation(collate_fn):
    for _ in DataLoader(Sentences(), 2, collate_fn=collate_fn):
        pass


def any_sampler(sampler):
    for _ in DataLoader(Sentences(), 2, sampler=sampler):
        pass
    for (x,) in DataLoader(IMAGES, 10, sampler=sampler):
        x.view(10, 6)


def any_batches(batch_sampler):
    for (x,) in DataLoader(IMAGES, batch_sampler=batch_sampler):
        x.view(10, 6)


def any_options(**options):
    for (x,) in DataLoader(IMAGES, **options):
        x.view(10, 6)


# run: any_batch_size(4)
# run: any_drop_last(True)
# run: any_collation(list)
# run: any_sampler([0, 0] * 5)
# run: any_batches([range(10)])
# run: any_options(batch_size=10, drop_last=True)
