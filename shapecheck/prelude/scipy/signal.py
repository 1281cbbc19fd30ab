from typing import Any

import _shapecheck
import numpy as np


def lfilter(b: Any, a: Any, x: Any, axis: int = -1, zi: Any = None) -> Any:
    """Code for reinforcement learning discounts rewards with it."""
    if zi is not None:
        return _shapecheck.unknown()
    return _shapecheck.unknown_array(*np.shape(x))
