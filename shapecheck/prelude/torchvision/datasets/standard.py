from typing import Any

import _shapecheck
import numpy as np
import torch
from PIL import Image

from ..transforms.functional import to_pil_image
from .vision import VisionDataset


class _InMemory(VisionDataset):
    data: Any

    def __len__(self) -> int:
        return len(self.data)


class _TrainOrTest(_InMemory):
    _class_count = 10

    def __init__(
        self,
        root: Any,
        train: bool = True,
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        self.train = train
        self.classes = [_shapecheck.unknown()] * self._class_count
        self._allocate_data()

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._labelled(Image.fromarray(self.data[_shapecheck.as_index(index)]))

    def _allocate_data(self) -> None:
        raise NotImplementedError


class MNIST(_TrainOrTest):
    def _allocate_data(self) -> None:
        count = 60000 if self.train else 10000
        self.data = torch.empty(count, 28, 28, dtype=torch.uint8)
        self.targets = torch.empty(count, dtype=torch.int64)


class FashionMNIST(MNIST):
    pass


class KMNIST(MNIST):
    pass


class CIFAR10(_TrainOrTest):
    def _allocate_data(self) -> None:
        stored = np.empty((50000 if self.train else 10000, 3, 32, 32), np.uint8)
        self.data = stored.transpose(0, 2, 3, 1)


class CIFAR100(CIFAR10):
    _class_count = 100


class _ChannelsFirst(_InMemory):
    def _allocate_data(self, counts: dict[str, int], split: Any, side: int) -> None:
        count = counts.get(split) if _shapecheck.is_known(split) else None
        self.split = split
        self.data = np.empty((count or _shapecheck.unknown_size(), 3, side, side), np.uint8, "F")

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        pixels = self.data[_shapecheck.as_index(index)]
        return self._labelled(Image.fromarray(np.transpose(pixels, (1, 2, 0))))


class SVHN(_ChannelsFirst):
    def __init__(
        self,
        root: Any,
        split: str = "train",
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        self._allocate_data({"train": 73257, "test": 26032, "extra": 531131}, split, 32)


class STL10(_ChannelsFirst):
    def __init__(
        self,
        root: Any,
        split: str = "train",
        folds: int | None = None,
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        counts = {"train": 5000, "test": 8000, "unlabeled": 100000, "train+unlabeled": 105000}
        self._allocate_data(counts if folds is None else {}, split, 96)


class FakeData(VisionDataset):
    def __init__(
        self,
        size: int = 1000,
        image_size: Any = (3, 224, 224),
        num_classes: int = 10,
        transform: Any = None,
        target_transform: Any = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(None, None, transform, target_transform)
        self.size = size
        self.image_size = image_size
        self.num_classes = num_classes

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._labelled(to_pil_image(torch.empty(self.image_size)))

    def __len__(self) -> int:
        return self.size
