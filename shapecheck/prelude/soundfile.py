from typing import Any

import _shapecheck
import numpy as np


def read(file: Any, *args: Any, dtype: Any = "float64", always_2d: Any = False, **more: Any) -> Any:
    channels, frames, rate = _shapecheck.sound_header(file)
    if args or more.keys() - {"frames", "start", "stop"}:
        return _shapecheck.unknown(), rate
    frames = _shapecheck.unknown_size() if more else frames
    if not always_2d and not _shapecheck.is_known(channels):
        return np.asarray(_shapecheck.unknown_like(channels), dtype), rate
    return np.empty((frames, channels) if always_2d or channels > 1 else frames, dtype), rate


def write(file: Any, *args: Any, **options: Any) -> None:
    _shapecheck.note_written(file)
