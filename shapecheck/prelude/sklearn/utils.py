from typing import Any

import _shapecheck

from .model_selection import _count, _part


def shuffle(*arrays: Any, random_state: Any = None, n_samples: Any = None) -> Any:
    rows = _shapecheck.random_rows(_count(arrays) if n_samples is None else n_samples)
    parts = [_part(data, rows) for data in arrays]
    return parts[0] if len(parts) == 1 else parts
