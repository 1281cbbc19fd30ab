from typing import Any

import _shapecheck

from . import _spectrum


def _bands(y: Any, count: Any, options: Any) -> Any:
    return _spectrum(y, count, options.get("hop_length") or _shapecheck.unknown_size(), options)


def melspectrogram(y: Any = None, *, n_mels: Any = 128, **options: Any) -> Any:
    return _bands(y, n_mels, {"hop_length": 512, **options})


def mfcc(y: Any = None, *, n_mfcc: Any = 20, **options: Any) -> Any:
    return _bands(y, min(n_mfcc, options.get("n_mels", 128)), {"hop_length": 512, **options})
