from typing import Any

import _shapecheck
import numpy as np


def load(path: Any, *, sr: Any = 22050, mono: Any = True, **options: Any) -> Any:
    _, frames, rate = _shapecheck.sound_header(path)
    is_kept = sr is None or (_shapecheck.is_known(rate) and sr == rate)
    if not is_kept or options.keys() & {"offset", "duration"}:
        frames = _shapecheck.unknown_size()
    samples = np.empty(frames, options.get("dtype", np.float32)) if mono else _shapecheck.unknown()
    return samples, rate if sr is None else sr


def _spectrum(y: Any, bins: Any, hop: Any, options: Any) -> Any:
    """An array of `bins` rows, and a column for each frame of the samples."""
    if not _shapecheck.is_array(y) or not _shapecheck.is_known(y.ndim):
        return _shapecheck.unknown_like(y)
    size = options.get("n_fft", 2048)
    margin = size // 2 * 2 if options.get("center", True) else 0
    frames = 1 + (y.shape[-1] + margin - size) // hop
    return _shapecheck.unknown_array(*y.shape[:-1], bins, frames)


def stft(y: Any, **options: Any) -> Any:
    size = options.get("n_fft", 2048)
    hop = options.get("hop_length") or (options.get("win_length") or size) // 4
    return _spectrum(y, size // 2 + 1, hop, options)


def power_to_db(S: Any, **options: Any) -> Any:
    return _shapecheck.unknown_array(*S.shape) if _shapecheck.is_array(S) else _shapecheck.unknown()


amplitude_to_db = power_to_db
