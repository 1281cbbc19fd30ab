"""The helpers of `torch.nn.modules.utils`."""

from typing import Any

import _shapecheck


def _ntuple(n: int, name: str = "parse") -> Any:
    return lambda x: _shapecheck.ntuple(x, n)


def _single(x: Any) -> Any:
    return _shapecheck.ntuple(x, 1)


def _pair(x: Any) -> Any:
    return _shapecheck.ntuple(x, 2)


def _triple(x: Any) -> Any:
    return _shapecheck.ntuple(x, 3)


def _quadruple(x: Any) -> Any:
    return _shapecheck.ntuple(x, 4)
