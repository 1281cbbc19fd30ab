from __future__ import annotations

from typing import Any

import _shapecheck
import numpy as np

FLIP_LEFT_RIGHT = 0
FLIP_TOP_BOTTOM = 1
ROTATE_90 = 2
ROTATE_180 = 3
ROTATE_270 = 4


class Image:
    _alike_by = ("_pixels", "_mode")

    def __init__(self, pixels: Any, mode: Any = None) -> None:
        self._pixels = pixels  # a tensor of shape (channels, height, width)
        self._mode = mode

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    @property
    def mode(self) -> Any:
        return _shapecheck.unknown() if self._mode is None else self._mode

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

    def _with_plane(self, plane: Any) -> Image:
        return Image(_shapecheck.cropped_image(self._pixels, plane), self._mode)

    def resize(self, size: Any, *args: Any, **kwargs: Any) -> Image:
        return self._with_plane((size[1], size[0]))

    def copy(self, *args: Any) -> Image:
        return Image(self._pixels, self._mode)

    filter = copy

    def point(self, lut: Any, mode: Any = None) -> Image:
        return self.copy() if mode is None else self.convert(mode)

    def crop(self, box: Any = None) -> Image:
        if box is None:
            return self.copy()
        return self._with_plane((box[3] - box[1], box[2] - box[0]))

    def rotate(
        self, angle: Any, resample: Any = 0, expand: Any = False, *args: Any, **kwargs: Any
    ) -> Image:
        return self._with_plane(None) if expand else self.copy()

    def transform(self, size: Any, *args: Any, **kwargs: Any) -> Image:
        return self.resize(size)

    def transpose(self, method: Any) -> Image:
        if not _shapecheck.is_known(method):
            return self._with_plane(None)
        keeps_sides = method in (FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_180)
        return self.copy() if keeps_sides else self._with_plane(self.size)

    def getchannel(self, channel: Any) -> Image:
        return Image(_shapecheck.recolored_image(self._pixels, 1))

    def split(self) -> Any:
        count = len(self._pixels)
        bands = range(count) if _shapecheck.is_known(count) else _shapecheck.several()
        return tuple([self.getchannel(band) for band in bands])

    def save(self, fp: Any, *args: Any, **kwargs: Any) -> None:
        _shapecheck.note_written(fp)

    def paste(self, *args: Any, **kwargs: Any) -> None:
        pass

    def thumbnail(self, *args: Any, **kwargs: Any) -> None:
        self._pixels = _shapecheck.channels_first(None)
        self._mode = None

    draft = putalpha = putpalette = seek = thumbnail


def new(mode: Any, size: Any, color: Any = 0) -> Image:
    return Image(_shapecheck.blank_image(mode, size[1], size[0]), mode)


def open(fp: Any, mode: Any = "r", formats: Any = None) -> Image:
    found, height, width = _shapecheck.picture_header(fp, True)
    return new(found, (width, height))


def frombytes(mode: Any, size: Any, *args: Any, **kwargs: Any) -> Image:
    return new(mode, size)


frombuffer = frombytes


def effect_noise(size: Any, sigma: Any) -> Image:
    return new("L", size)


def blend(im1: Any, im2: Any, *args: Any, **kwargs: Any) -> Any:
    return im1.copy()


composite = alpha_composite = blend


def merge(mode: Any, bands: Any) -> Image:
    return new(mode, bands[0].size)


def fromarray(obj: Any, mode: Any = None) -> Image:
    pixels = _shapecheck.channels_first(obj)
    if mode is None:
        return Image(_shapecheck.stored_image(pixels))
    return new(mode, (pixels.shape[2], pixels.shape[1]))
