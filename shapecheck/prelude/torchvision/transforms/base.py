from typing import Any

import _shapecheck
import torch

from . import functional


class ImageTransform(torch.nn.Module):
    """Keeps the shape, unless a subclass says otherwise. Serves both versions of the API."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, img: Any, *others: Any) -> Any:
        return _shapecheck.unknown() if others else self._transformed(img)

    def _transformed(self, img: Any) -> Any:
        return functional.hflip(img)
