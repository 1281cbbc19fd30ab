from typing import Any

from . import functional
from .base import ImageTransform


class Resize(ImageTransform):
    def __init__(
        self, size: Any, interpolation: Any = None, max_size: Any = None, antialias: Any = True
    ) -> None:
        super().__init__()
        self._size = size
        self.max_size = max_size

    def _transformed(self, img: Any) -> Any:
        return functional.resize(img, self._size, None, self.max_size)


class _Crop(ImageTransform):
    def __init__(self, size: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self._size = size

    def _transformed(self, img: Any) -> Any:
        return functional.center_crop(img, self._size)


class CenterCrop(_Crop):
    pass


class RandomCrop(_Crop):
    pass


class RandomResizedCrop(_Crop):
    pass


class Pad(ImageTransform):
    def __init__(self, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> None:
        super().__init__()
        self.padding = padding

    def _transformed(self, img: Any) -> Any:
        return functional.pad(img, self.padding)


class RandomRotation(ImageTransform):
    def __init__(
        self,
        degrees: Any,
        interpolation: Any = None,
        expand: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__()
        self.expand = expand

    def _transformed(self, img: Any) -> Any:
        return functional.rotate(img, 0, None, self.expand)
