from typing import Any

import _shapecheck
import numpy as np


class Space:
    shape: Any = None
    dtype: Any = None

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def seed(self, seed: Any = None) -> Any:
        return _shapecheck.unknown()

    contains = __contains__ = seed

    def sample(self, *args: Any, **options: Any) -> Any:
        return np.empty(self.shape, self.dtype)

    def _observed(self) -> Any:
        return self.sample()


class Box(Space):
    def __init__(
        self, low: Any, high: Any, shape: Any = None, dtype: Any = np.float32, seed: Any = None
    ) -> None:
        if shape is None:
            shape = np.shape(high if _shapecheck.is_number(low) else low) or (1,)
        self.shape = tuple(shape)
        self.dtype = np.dtype(dtype)
        self.low = self.sample()
        self.high = self.sample()


class Discrete(Space):
    shape: Any = ()
    dtype = np.int64

    def __init__(self, n: Any, seed: Any = None, start: Any = 0) -> None:
        self.n = n
        self.start = start

    def sample(self, *args: Any, **options: Any) -> Any:
        choices = np.empty(2, np.int64)
        if not args and not options:
            choices = _shapecheck.labels(choices, self.n, self.start)
        return choices[0]

    def _observed(self) -> Any:
        return _shapecheck.unknown_size() - 1


class MultiDiscrete(Space):
    def __init__(self, nvec: Any, dtype: Any = np.int64, **options: Any) -> None:
        self.nvec = np.array(nvec, dtype)
        self.shape = self.nvec.shape
        self.dtype = np.dtype(dtype)


class MultiBinary(Space):
    dtype = np.int8

    def __init__(self, n: Any, seed: Any = None) -> None:
        self.n = n
        self.shape = np.empty(n).shape


def is_a(space: Any, kind: Any) -> Any:
    return _shapecheck.is_known(space) and isinstance(space, kind)


def box(shape: Any, dtype: Any) -> Box:
    return Box(0, 0, shape, dtype)


def observed(space: Any) -> Any:
    return space._observed() if is_a(space, Space) else _shapecheck.unknown_like(space)


def flatdim(space: Any) -> Any:
    if is_a(space, Discrete):
        return space.n
    return space.sample().size if is_a(space, Box) else _shapecheck.unknown_size()
