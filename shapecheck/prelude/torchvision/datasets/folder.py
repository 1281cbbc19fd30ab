from typing import Any

import _shapecheck
from PIL import Image

from .vision import VisionDataset, listed_labels


def default_loader(path: Any) -> Any:
    return Image.open(path).convert("RGB")


pil_loader = default_loader


class ImageFolder(VisionDataset):
    targets = listed_labels()
    _samples: Any = None

    def __init__(
        self,
        root: Any,
        transform: Any = None,
        target_transform: Any = None,
        loader: Any = default_loader,
        is_valid_file: Any = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        self.loader = loader
        self._count = _shapecheck.unknown_size()
        names = _shapecheck.class_folders(root) if self._is_standard() else _shapecheck.unknown()
        self.classes = self.class_to_idx = names
        if _shapecheck.is_known(names):
            self.class_to_idx = {name: label for label, name in enumerate(names)}
            if is_valid_file is None and not allow_empty:
                self._class_count = len(names)

    @property
    def samples(self) -> Any:
        self._class_count = None
        if self._samples is None:
            self._samples = [(_shapecheck.unknown(), label) for label in self.targets]
        return self._samples

    @samples.setter
    def samples(self, samples: Any) -> None:
        self._class_count, self._samples = None, samples

    imgs = samples

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._labelled(self.loader(_shapecheck.unknown()), self._label(index))

    def __len__(self) -> Any:
        return self._count
