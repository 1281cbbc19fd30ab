from typing import Any

import _shapecheck
from PIL import Image

from .vision import VisionDataset


def default_loader(path: Any) -> Any:
    return Image.open(path).convert("RGB")


pil_loader = default_loader


class ImageFolder(VisionDataset):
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
        self.samples = self.imgs = _shapecheck.unknown()

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._labelled(self.loader(_shapecheck.unknown()))

    def __len__(self) -> int:
        return len(self.samples)
