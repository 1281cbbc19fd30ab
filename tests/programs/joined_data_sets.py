"""Items that come from one of several data sets keep their shapes and the range of their labels."""

import torch
import torch.nn.functional as F
from torch.utils.data import ConcatDataset, DataLoader, Dataset, random_split
from torchvision import datasets, transforms
from unseen import hide


class Masks(Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return {"mask": torch.zeros(5, 4), "pair": [torch.zeros(3), 1]}


class Labelled(Dataset):
    def __init__(self, label):
        self.label = label

    def __len__(self):
        return 6

    def __getitem__(self, index):
        return torch.zeros(3), self.label


def one_of_two_data_sets():
    data = Masks() if hide(True) else Masks()
    for batch in DataLoader(data, batch_size=1, shuffle=True):
        mask = batch["mask"]  # shape: (1, 5, 4)
        first = batch["pair"][0]  # shape: (1, 3)


def parts_with_labels_of_their_own():
    part, _ = random_split(ConcatDataset([Labelled(0), Labelled(1)]), [8, 4])
    for _, labels in DataLoader(part, batch_size=4, shuffle=True):
        y = labels  # shape: (4,) int64


def too_few_classes_for_both_parts():
    parts = [datasets.FakeData(40, (1, 2, 2), 10, transforms.ToTensor()) for _ in range(2)]
    part, _ = random_split(ConcatDataset(parts), [64, 16])
    for x, y in DataLoader(part, batch_size=32, shuffle=True):
        F.cross_entropy(x.flatten(1), y)  # warning: SHP304
