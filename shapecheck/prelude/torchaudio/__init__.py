from typing import Any

import _shapecheck
import torch


def load(uri: Any, *args: Any, channels_first: Any = True, **options: Any) -> Any:
    channels, frames, rate = _shapecheck.sound_header(uri)
    if len(args) > 2 or options.get("normalize", True) is not True:
        return _shapecheck.unknown(), rate
    if args or options.keys() & {"frame_offset", "num_frames"}:
        frames = _shapecheck.unknown_size()
    shape = (channels, frames) if channels_first else (frames, channels)
    return _shapecheck.drawn(torch.empty(shape, dtype=torch.float32), ()), rate


def save(uri: Any, *args: Any, **options: Any) -> None:
    _shapecheck.note_written(uri)
