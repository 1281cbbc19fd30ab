from typing import Any

import _shapecheck
import torch


class VisionDataset(torch.utils.data.Dataset):
    def __init__(
        self,
        root: Any = None,
        transforms: Any = None,
        transform: Any = None,
        target_transform: Any = None,
    ) -> None:
        self.root = root
        self.transform = transform
        self.target_transform = target_transform

    def _labelled(self, image: Any) -> tuple[Any, Any]:
        label = _shapecheck.unknown_size() - 1
        return (
            image if self.transform is None else self.transform(image),
            label if self.target_transform is None else self.target_transform(label),
        )
