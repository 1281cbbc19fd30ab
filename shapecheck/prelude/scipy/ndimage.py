from typing import Any

import _shapecheck
import numpy as np


def gaussian_filter(input: Any, *args: Any, output: Any = None, **options: Any) -> Any:
    if len(args) > 1 or output is not None or not _shapecheck.is_array(input):
        return _shapecheck.unknown_like(input)
    return np.empty(input.shape, input.dtype)


gaussian_filter1d = median_filter = uniform_filter = shift = gaussian_filter


def rotate(input: Any, angle: Any, *args: Any, reshape: Any = True, **options: Any) -> Any:
    if args or not _shapecheck.surely(not reshape):
        return _shapecheck.unknown_like(input)
    return gaussian_filter(input, **options)
