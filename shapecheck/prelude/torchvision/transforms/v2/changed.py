"""The transforms that version 2 adds, or that let more kinds of input through."""

from typing import Any

import _shapecheck

from .. import conversions, functional
from ..base import ImageTransform


class ToImage(ImageTransform):
    def _transformed(self, img: Any) -> Any:
        if _shapecheck.is_array(img):
            return _shapecheck.channels_first(img)
        return img if _shapecheck.is_image_tensor(img) else functional.pil_to_tensor(img)


class ToTensor(ImageTransform):
    def _transformed(self, img: Any) -> Any:
        if functional.is_pil(img) or _shapecheck.is_array(img):
            return functional.to_tensor(img)
        return img if _shapecheck.is_image_tensor(img) else _shapecheck.unknown()


class ToPILImage(conversions.ToPILImage):
    def _transformed(self, img: Any) -> Any:
        if functional.is_pil(img):
            return img
        if _shapecheck.is_array(img) or _shapecheck.is_image_tensor(img):
            return functional.to_pil_image(img, self.mode)
        return _shapecheck.unknown()


class ToDtype(conversions.ConvertImageDtype):
    def __init__(self, dtype: Any, scale: bool = False) -> None:
        super().__init__(dtype)


class Normalize(conversions.Normalize):
    def _transformed(self, img: Any) -> Any:
        if not _shapecheck.is_image_tensor(img):
            return _shapecheck.unknown()
        return _shapecheck.normalized_image(img, self.mean, self.std, not self.inplace)


class MixUp:
    def __init__(self, *, alpha: Any = 1.0, num_classes: Any = None, **options: Any) -> None:
        self.num_classes = None if options else num_classes

    def __call__(self, *batch: Any) -> Any:
        pair = batch[0] if len(batch) == 1 else batch
        if self.num_classes is None or not _shapecheck.is_listed(pair) or len(pair) != 2:
            return _shapecheck.unknown()
        images, labels = pair
        return functional.hflip(images), labels.new_empty(len(labels), self.num_classes).float()


class CutMix(MixUp):
    pass
