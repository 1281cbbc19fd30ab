"""Data sets that are held in memory."""

from typing import Any

import _shapecheck
import numpy as np
import torch
from PIL import Image

from ..transforms.functional import to_pil_image
from .vision import VisionDataset, alias, array_of_labels, class_names, listed_labels, some_label


def _own_data() -> Any:
    return _shapecheck.lost("unfollowed-call", "this subclass loads data of its own")


class _InMemory(VisionDataset):
    data: Any

    def __len__(self) -> int:
        return len(self.data)


class _TrainOrTest(_InMemory):
    _class_count: Any = 10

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
        if self._is_standard():
            self._allocate_data()
        else:
            self.data = self.targets = _own_data()
        count = self._class_count if self._is_standard() else None
        if not hasattr(type(self), "classes"):
            self.classes = class_names(count and count + self._first_label)

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        image = Image.fromarray(self.data[_shapecheck.as_index(index)])
        return self._labelled(image, self._label(index))

    def _allocate_data(self) -> None:
        raise NotImplementedError


class MNIST(_TrainOrTest):
    def _allocate_data(self) -> None:
        count = self._item_count()
        self.data = torch.empty(count, 28, 28, dtype=torch.uint8)
        targets = torch.empty(count, dtype=torch.int64)
        self.targets = _shapecheck.labels(targets, self._class_count, self._first_label)

    def _item_count(self) -> Any:
        return 60000 if self.train else 10000

    def _label(self, index: Any) -> Any:
        return _shapecheck.as_label(self.targets[_shapecheck.as_index(index)])

    @property
    def train_data(self) -> Any:
        return self.data

    @property
    def train_labels(self) -> Any:
        return self.targets

    test_data = train_data
    test_labels = train_labels


class FashionMNIST(MNIST):
    pass


class KMNIST(MNIST):
    pass


class QMNIST(MNIST):
    def __init__(
        self, root: Any, what: Any = None, compat: Any = True, train: Any = True, **kwargs: Any
    ) -> None:
        super().__init__(root, train, **kwargs)
        self.compat = compat
        self.targets = _shapecheck.unknown()

    def _item_count(self) -> Any:
        return _shapecheck.unknown_size()

    def _label(self, index: Any) -> Any:
        return VisionDataset._label(self, index) if self.compat else _shapecheck.unknown()


_EMNIST_CLASSES = {
    "byclass": 62,
    "bymerge": 47,
    "balanced": 47,
    "letters": 26,
    "digits": 10,
    "mnist": 10,
}


class EMNIST(MNIST):
    def __init__(self, root: Any, split: Any, **kwargs: Any) -> None:
        self.split = split
        count = _EMNIST_CLASSES.get(split) if _shapecheck.is_known(split) else None
        # Letters count from 1, and `classes` starts with a placeholder.
        self._first_label = int(count == 26)
        self._class_count = count
        super().__init__(root, **kwargs)

    def _item_count(self) -> Any:
        return _shapecheck.unknown_size()


class USPS(_TrainOrTest):
    targets = listed_labels()

    def _allocate_data(self) -> None:
        self.data = np.empty((_shapecheck.unknown_size(), 16, 16), np.uint8)


class CIFAR10(_TrainOrTest):
    targets = listed_labels()

    def _allocate_data(self) -> None:
        stored = np.empty((50000 if self.train else 10000, 3, 32, 32), np.uint8)
        self.data = stored.transpose(0, 2, 3, 1)

    # The names that these had until torchvision 0.2.1.
    train_data = test_data = alias("data")
    train_labels = test_labels = alias("targets")


class CIFAR100(CIFAR10):
    _class_count = 100


class _ChannelsFirst(_InMemory):
    _class_count: Any = 10
    _label_type: Any = np.int64
    labels = array_of_labels()

    def _allocate_data(self, counts: dict[str, int], split: Any, side: int) -> None:
        count = counts.get(split) if _shapecheck.is_known(split) else None
        self.split = split
        self.data = np.empty((count or _shapecheck.unknown_size(), 3, side, side), np.uint8, "F")
        if not self._is_standard():
            self.data = self.labels = _own_data()

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        pixels = self.data[_shapecheck.as_index(index)]
        return self._labelled(Image.fromarray(np.transpose(pixels, (1, 2, 0))), self._label(index))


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
    _label_type = _shapecheck.unknown()  # it differs by split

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
        self.classes = class_names(self._class_count)
        if not _shapecheck.is_known(split) or split not in ("train", "test"):
            self._class_count = None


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
        label = some_label(self.num_classes if _shapecheck.is_any_index(index) else None)
        return self._labelled(to_pil_image(torch.empty(self.image_size)), label)

    def __len__(self) -> int:
        return self.size
