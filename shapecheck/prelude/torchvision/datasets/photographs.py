"""Data sets of colour photographs, which differ in size unless it is said here."""

from typing import Any

import _shapecheck
import torch
from PIL import Image

from .vision import VisionDataset, changeable_labels, class_names


class _Photographs(VisionDataset):
    _parameters = "root split transform target_transform download"
    _size: Any = None
    samples = imgs = targets = changeable_labels()
    _labels = _samples = _images = _image_files = changeable_labels()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(self._parameters.split(), args, strict=False)) | kwargs
        transforms = given.get("transform"), given.get("target_transform")
        super().__init__(given.get("root"), None, *transforms)
        self._given = given
        self._count = _shapecheck.unknown_size()
        self._is_plain = self._is_standard() and not given.keys() & {"loader", "transforms"}
        if not self._is_standard():
            self._class_count = None
        self.classes = class_names(self._class_count)

    def _picture(self) -> Any:
        if not self._is_plain:
            return _shapecheck.unknown()
        return Image.new("RGB", self._size or [_shapecheck.unknown_size() for _ in range(2)])

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._labelled(self._picture(), self._label(index))

    def __len__(self) -> Any:
        return self._count


class ImageNet(_Photographs):
    pass  # code often points it at a folder with some of the classes


class Imagenette(_Photographs):
    _parameters = "root split size download transform target_transform"
    _class_count = 10


class Food101(_Photographs):
    _class_count = 101


class Flowers102(_Photographs):
    _class_count = 102


class GTSRB(_Photographs):
    _class_count = 43


class StanfordCars(_Photographs):
    _class_count = 196


class Country211(_Photographs):
    _class_count = 211


class DTD(_Photographs):
    _parameters = "root split partition transform target_transform download"
    _class_count = 47


class SUN397(_Photographs):
    _parameters = "root transform target_transform download"
    _class_count = 397


class EuroSAT(_Photographs):
    _parameters = "root transform target_transform download"
    _class_count = 10
    _size = (64, 64)


class OxfordIIITPet(_Photographs):
    _parameters = "root split target_types transforms transform target_transform download"
    _class_count = 37

    def _label(self, index: Any) -> Any:
        if self._given.get("target_types", "category") == "category":
            return super()._label(index)
        return _shapecheck.unknown()


class CelebA(_Photographs):
    _parameters = "root split target_type transform target_transform download"
    _size = (178, 218)

    def _label(self, index: Any) -> Any:
        if self._is_plain and self._given.get("target_type", "attr") == "attr":
            return torch.empty(40, dtype=torch.int64)
        return _shapecheck.unknown()


class LSUN(_Photographs):
    _parameters = "root classes transform target_transform"


class LSUNClass(_Photographs):
    _parameters = "root transform target_transform"


class Places365(_Photographs):
    _parameters = "root split small download transform target_transform"
    _class_count = 365


class Omniglot(_Photographs):
    _parameters = "root background transform target_transform download"

    def _picture(self) -> Any:
        return Image.new("L", (105, 105)) if self._is_plain else _shapecheck.unknown()


class Caltech256(_Photographs):
    _parameters = "root transform target_transform download"
    _class_count = 257

    def _picture(self) -> Any:
        """Some of them are grey."""
        return Image.fromarray(None) if self._is_plain else _shapecheck.unknown()


class Caltech101(Caltech256):
    _parameters = "root target_type transform target_transform download"
    _class_count = 101

    def _label(self, index: Any) -> Any:
        if self._given.get("target_type", "category") == "category":
            return super()._label(index)
        return _shapecheck.unknown()


class VOCSegmentation(_Photographs):
    _parameters = "root year image_set download transform target_transform transforms"

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        if not self._is_standard():
            return _shapecheck.unknown(), _shapecheck.unknown()
        size = _shapecheck.unknown_size(), _shapecheck.unknown_size()
        pair = Image.new("RGB", size), Image.new("P", size)
        both: Any = self._given.get("transforms") or self._labelled
        image, mask = both(*pair)
        return image, mask
