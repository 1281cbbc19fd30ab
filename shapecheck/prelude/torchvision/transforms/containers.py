from random import choice
from typing import Any

import _shapecheck
from PIL.Image import Image

from .base import ImageTransform
from .functional import is_pil


class Compose(ImageTransform):
    def __init__(self, transforms: Any) -> None:
        super().__init__()
        self.transforms = transforms

    def _transformed(self, img: Any) -> Any:
        for transform in self.transforms:
            img = transform(img)
        return img


class RandomApply(ImageTransform):
    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        super().__init__()
        self.transforms = transforms

    def _transformed(self, img: Any) -> Any:
        changed = Compose(self.transforms)(img)
        if is_pil(img) and is_pil(changed):
            return Image(img._pixels if _shapecheck.unknown() else changed._pixels)
        return img if _shapecheck.unknown() else changed


class RandomChoice(Compose):
    def __init__(self, transforms: Any, p: Any = None) -> None:
        super().__init__(transforms)

    def _transformed(self, img: Any) -> Any:
        return choice(self.transforms)(img)


class RandomOrder(Compose):
    def _transformed(self, img: Any) -> Any:
        for _ in self.transforms:
            img = choice(self.transforms)(img)
        return img


class Lambda(ImageTransform):
    def __init__(self, lambd: Any) -> None:
        super().__init__()
        self.lambd = lambd

    def _transformed(self, img: Any) -> Any:
        return self.lambd(img)
