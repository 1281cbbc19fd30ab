from typing import Any

import _shapecheck


def _square(a: Any, count: int, others: Any) -> Any:
    """Flows start an invertible convolution from the factors of a square matrix."""
    if others or not _shapecheck.is_array(a) or not _shapecheck.surely(a.shape == a.shape[:1] * 2):
        return _shapecheck.unknown()
    return tuple([_shapecheck.unknown_array(*a.shape) for _ in range(count)])


def lu(a: Any, *args: Any, **options: Any) -> Any:
    return _square(a, 3, args or options)


def qr(a: Any, *args: Any, **options: Any) -> Any:
    return _square(a, 2, args or options)
