from typing import Any

import _shapecheck

from . import functional
from .base import ImageTransform


class Resize(ImageTransform):
    def __init__(
        self, size: Any, interpolation: Any = None, max_size: Any = None, antialias: Any = True
    ) -> None:
        super().__init__()
        self._size = size
        self.max_size = max_size

    @property
    def size(self) -> Any:
        """The two versions of the API keep one number in different forms."""
        return _shapecheck.unknown() if isinstance(self._size, int) else self._size

    @size.setter
    def size(self, size: Any) -> None:
        self._size = size

    def _transformed(self, img: Any) -> Any:
        return functional.resize(img, self._size, None, self.max_size)


class _Crop(ImageTransform):
    def __init__(self, size: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        is_lone = isinstance(size, list | tuple) and len(size) == 1
        self.size = _shapecheck.ntuple(size[0] if is_lone else size, 2)

    def _transformed(self, img: Any) -> Any:
        return functional.center_crop(img, self.size)


class CenterCrop(_Crop):
    pass


class RandomCrop(_Crop):
    @staticmethod
    def get_params(img: Any, output_size: Any) -> Any:
        return (_offset(), _offset(), *output_size)


class RandomResizedCrop(_Crop):
    @staticmethod
    def get_params(img: Any, scale: Any, ratio: Any) -> Any:
        return _offset(), _offset(), _shapecheck.unknown_size(), _shapecheck.unknown_size()


def _offset() -> Any:
    return _shapecheck.unknown_size() - 1


class FiveCrop(_Crop):
    def _transformed(self, img: Any) -> Any:
        return functional.five_crop(img, self.size)


class TenCrop(_Crop):
    def _transformed(self, img: Any) -> Any:
        return functional.ten_crop(img, self.size)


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
