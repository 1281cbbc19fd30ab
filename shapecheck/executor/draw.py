"""Seeded choices from which samples are made."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from shapecheck.executor.calls import Operand, Spacing

T = TypeVar("T")

FLOATS = ("float32", "float32", "float32", "float64", "float16", "bfloat16")
WIDE_FLOATS = ("float32", "float32", "float64")
INTEGERS = ("int64", "int64", "int32", "int16", "int8", "uint8")
COMPLEX = ("complex64", "complex128")
REALS = (*FLOATS, "float32", *INTEGERS)
NUMBERS = (*REALS, *COMPLEX)
DTYPES = (*NUMBERS, "bool", "bool")
NUMPY_DTYPES = ("float64", "float64", "float32", "int64", "int32", "uint8", "bool")

_SPACINGS: tuple[Spacing, ...] = ("dense", "dense", "dense", "stepped", "padded", "expanded")


class Draw:
    """`name` is the full spelling that the sample is for, such as `Tensor.add_`."""

    def __init__(self, seed: object, name: str = "") -> None:
        self.random = random.Random(str(seed))
        self.name = name

    @property
    def op(self) -> str:
        """The name without its module and underscores: `add` for `Tensor.add_`."""
        return self.name.rpartition(".")[2].strip("_")

    @property
    def is_method(self) -> bool:
        return self.name.startswith(("Tensor.", "ndarray."))

    def chance(self, probability: float = 0.5) -> bool:
        return self.random.random() < probability

    def choice(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def one_of(self, *options: T) -> T:
        return self.random.choice(options)

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return self.random.randint(low, high)

    def number(self) -> int | float:
        return self.one_of(2, 3, 1, 0.5, 2.5)

    def some(self, **kwargs: Any) -> dict[str, Any]:
        """A random subset of optional keyword arguments."""
        return {name: value for name, value in kwargs.items() if self.chance()}

    def size(self, low: int = 1, high: int = 5) -> int:
        return self.integer(low, high)

    def shape(self, min_rank: int = 0, max_rank: int = 4, low: int = 1) -> tuple[int, ...]:
        return self.sizes(self.integer(min_rank, max(min_rank, max_rank)), low)

    def sizes(self, count: int, low: int = 1, high: int = 5) -> tuple[int, ...]:
        return tuple(self.size(low, max(low, high)) for _ in range(count))

    def broadcastable(self, shape: Sequence[int]) -> tuple[int, ...]:
        """A shape that broadcasts to `shape`."""
        kept = shape if self.chance() else shape[self.integer(0, len(shape)) :]
        return tuple(1 if self.chance(0.25) else size for size in kept)

    def dim(self, rank: int) -> int:
        """An axis, counted from either end."""
        return self.integer(-max(rank, 1), max(rank, 1) - 1)

    def dims(self, rank: int, count: int | None = None) -> tuple[int, ...]:
        """Distinct axes in any order, each counted from either end."""
        rank = max(rank, 1)
        axes = self.random.sample(range(rank), self.integer(1, rank) if count is None else count)
        return tuple(axis - rank if self.chance(0.3) else axis for axis in axes)

    def permutation(self, count: int) -> tuple[int, ...]:
        return tuple(self.random.sample(range(count), count))

    def dtype(self, among: Sequence[str] = DTYPES) -> str:
        return self.choice(among)

    def torch_dtype(self, among: Sequence[str] = DTYPES) -> Any:
        """A real `torch.dtype`, for a `dtype=` argument."""
        return getattr(torch, self.choice(among))

    def tensor(
        self,
        shape: Sequence[int] | None = None,
        dtype: str | Sequence[str] = "float32",
        *,
        contiguous: bool = False,
        **contents: Any,
    ) -> Operand:
        """A tensor in some layout. `contents` are `between=` and `fill=`, as in `Operand`."""
        operand = Operand(
            self.shape() if shape is None else tuple(shape),
            dtype if isinstance(dtype, str) else self.dtype(dtype),
            **contents,
        )
        return operand if contiguous or self.chance(0.55) else self.relaid(operand)

    def relaid(self, operand: Operand) -> Operand:
        """The operand in a random layout."""
        rank = operand.ndim
        if rank in (4, 5) and self.chance(0.25):
            return operand.but(order=(0, *range(2, rank), 1), spacing=None)
        order = self.permutation(rank) if rank > 1 and self.chance(0.75) else None
        if rank == 0 or (order and self.chance(0.6)):
            return operand.but(order=order, spacing=None)
        may_repeat = operand.fill == "uniform" and operand.data is None and not operand.is_numpy
        spacings = _SPACINGS if may_repeat else _SPACINGS[:-1]
        return operand.but(order=order, spacing=tuple(self.choice(spacings) for _ in range(rank)))

    def positive(
        self, shape: Sequence[int] | None = None, dtype: str | Sequence[str] = "float32"
    ) -> Operand:
        return self.tensor(shape, dtype, between=(1, 4))

    def probability(
        self, shape: Sequence[int] | None = None, dtype: str | Sequence[str] = "float32"
    ) -> Operand:
        return self.tensor(shape, dtype, between=(0.05, 0.95))

    def spd(self, shape: Sequence[int], dtype: str | Sequence[str] = "float32") -> Operand:
        """Symmetric positive-definite matrices; `shape` ends in two equal sizes."""
        return self.tensor(shape, dtype, fill="spd")

    def mask(self, shape: Sequence[int] | None = None) -> Operand:
        return self.tensor(shape, "bool")

    def index(
        self, shape: Sequence[int], bound: int, dtype: str | Sequence[str] = "int64", low: int = 0
    ) -> Operand:
        """Integers from `low` up to, but not including, `bound`."""
        return self.tensor(shape, dtype, between=(low, max(bound, low + 1)))

    def literal(self, data: Any, dtype: str = "int64") -> Operand:
        """A tensor with the elements of a nested list."""
        array = np.array(data)
        return Operand(array.shape, dtype, data=tuple(array.ravel().tolist()))

    def array(
        self,
        shape: Sequence[int] | None = None,
        dtype: str | Sequence[str] = "float64",
        **options: Any,
    ) -> Operand:
        """A NumPy array; the options are those of `tensor`."""
        return self.tensor(shape, dtype, is_numpy=True, **options)
