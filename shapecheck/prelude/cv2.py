from typing import Any

import _shapecheck
import numpy as np

IMREAD_GRAYSCALE = 0
IMREAD_COLOR = 1
COLOR_BGRA2BGR = COLOR_RGBA2RGB = 1
COLOR_BGRA2RGB = COLOR_RGBA2BGR = 3
COLOR_BGR2RGB = COLOR_RGB2BGR = 4
COLOR_BGR2GRAY = 6
COLOR_RGB2GRAY = 7
COLOR_GRAY2BGR = COLOR_GRAY2RGB = 8
COLOR_BGR2YCrCb = 36
COLOR_RGB2YCrCb = 37
COLOR_BGR2HSV = 40
COLOR_RGB2HSV = 41
COLOR_BGR2LAB = COLOR_BGR2Lab = 44
COLOR_RGB2LAB = COLOR_RGB2Lab = 45

_TO_GREY = (6, 7)
_TO_THREE_CHANNELS = (1, 3, 4, 8, 36, 37, 40, 41, 44, 45)


def imread(filename: Any, flags: Any = IMREAD_COLOR) -> Any:
    if not _shapecheck.is_known(flags) or flags not in (IMREAD_GRAYSCALE, IMREAD_COLOR):
        return _shapecheck.lost("unread-file", "only an image's file tells its channels")
    _, height, width = _shapecheck.picture_header(filename, False)
    return np.empty((height, width, 3) if flags else (height, width), np.uint8)


def imwrite(filename: Any, *args: Any, **options: Any) -> Any:
    _shapecheck.note_written(filename)
    return _shapecheck.unknown()


def _is_image(value: Any) -> Any:
    return _shapecheck.is_array(value) and _shapecheck.is_known(value.ndim) and value.ndim in (2, 3)


def _with_plane(src: Any, height: Any, width: Any) -> Any:
    """A single channel loses its axis."""
    if not _is_image(src):
        return _shapecheck.unknown_like(src)
    channels = src.shape[2:]
    if not _shapecheck.is_known(channels == (1,)):
        return _shapecheck.unknown()
    return np.empty((height, width, *(() if channels == (1,) else channels)), src.dtype)


def cvtColor(src: Any, code: Any) -> Any:
    if not _shapecheck.is_known(code) or code not in (*_TO_GREY, *_TO_THREE_CHANNELS):
        return _shapecheck.unknown()
    channels = () if code in _TO_GREY else (3,)
    if _is_image(src):
        return np.empty((*src.shape[:2], *channels), src.dtype)
    plane = [_shapecheck.unknown_size() for _ in range(2)]
    return _shapecheck.unknown_array(*plane, *channels)


def resize(src: Any, dsize: Any = None, dst: Any = None, *args: Any, **options: Any) -> Any:
    is_scaled = bool(args) or "fx" in options
    if is_scaled or not _shapecheck.is_known(dsize) or dsize is None:
        return _with_plane(src, _shapecheck.unknown_size(), _shapecheck.unknown_size())
    return _with_plane(src, dsize[1], dsize[0])


def flip(src: Any, *args: Any, **options: Any) -> Any:
    return _with_plane(src, *src.shape[:2]) if _is_image(src) else _shapecheck.unknown_like(src)


GaussianBlur = blur = medianBlur = equalizeHist = dilate = erode = flip


def warpAffine(src: Any, M: Any, dsize: Any, *args: Any, **options: Any) -> Any:
    return resize(src, dsize)


warpPerspective = warpAffine
