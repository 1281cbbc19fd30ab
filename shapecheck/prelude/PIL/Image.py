from __future__ import annotations

from typing import Any

import _shapecheck
import numpy as np


class Image:
    def __init__(self, pixels: Any) -> None:
        self._pixels = pixels  # a tensor of shape (channels, height, width)

    @property
    def height(self) -> Any:
        return self._pixels.shape[1]

    @property
    def width(self) -> Any:
        return self._pixels.shape[2]

    @property
    def size(self) -> tuple[Any, Any]:
        return self.width, self.height

    def __enter__(self) -> Image:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        pixels = self._pixels.numpy()
        return pixels[0] if len(pixels) == 1 else np.transpose(pixels, (1, 2, 0))

    def convert(self, mode: Any = None, *args: Any, **kwargs: Any) -> Image:
        return new(mode, self.size)

    def resize(self, size: Any, *args: Any, **kwargs: Any) -> Image:
        return Image(_shapecheck.cropped_image(self._pixels, (size[1], size[0])))

    def copy(self) -> Image:
        return Image(self._pixels)

    def crop(self, box: Any = None) -> Image:
        return Image(_shapecheck.cropped_image(self._pixels, None))

    def thumbnail(self, *args: Any, **kwargs: Any) -> None:
        self._pixels = _shapecheck.channels_first(None)

    draft = putalpha = putpalette = seek = thumbnail


def new(mode: Any, size: Any, color: Any = 0) -> Image:
    return Image(_shapecheck.blank_image(mode, size[1], size[0]))


def open(fp: Any, mode: Any = "r", formats: Any = None) -> Image:
    return Image(_shapecheck.channels_first(None))


def fromarray(obj: Any, mode: Any = None) -> Image:
    pixels = _shapecheck.channels_first(obj)
    if mode is None:
        return Image(_shapecheck.stored_image(pixels))
    return new(mode, (pixels.shape[2], pixels.shape[1]))
