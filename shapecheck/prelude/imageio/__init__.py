from typing import Any

import _shapecheck
import numpy as np

_CHANNELS = {"L": (), "RGB": (3,), "RGBA": (4,)}


def imread(uri: Any, *args: Any, **options: Any) -> Any:
    mode, height, width = _shapecheck.picture_header(uri, False)
    if args or options or not _shapecheck.is_known(mode) or mode not in _CHANNELS:
        return _shapecheck.unknown_like(mode)
    return np.empty((height, width, *_CHANNELS[mode]), np.uint8)


def imwrite(uri: Any, *args: Any, **options: Any) -> None:
    _shapecheck.note_written(uri)


imsave = imwrite
