"""Abstract arguments for a real call, with some of what is true about them hidden."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from shapecheck.executor.calls import Call, Operand
from shapecheck.executor.draw import Draw
from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    BY_NAME,
    Device,
    DType,
    Kind,
    MemoryFormat,
    of_kind,
)
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Layout, Shape, layout_of
from shapecheck.tensors.sizes import Size, Source, Symbol, substitute, symbol
from shapecheck.tensors.tensor import Dims, Tensor, TorchSize
from shapecheck.tensors.unknowns import Lead, Number, Unknown

_HIDDEN = ("sizes", "sizes", "sizes", "ranks", "ranks", "dtypes", "layouts", "arguments")


class Disguise:
    """Without a seed nothing is hidden. With one, it picks what to hide, and how."""

    def __init__(self, seed: str | None = None, opaque_leads: bool = False) -> None:
        self.opaque_leads = opaque_leads
        self.draw = draw = Draw(seed)
        self.hidden = set() if seed is None else {draw.choice(_HIDDEN), draw.choice(_HIDDEN)}
        self.source = draw.choice(list(Source))
        self.share = draw.one_of(0.4, 0.7, 1.0)
        self.reuses_symbols = draw.chance(0.7)
        self.hides_ones = self.source is Source.OPAQUE or draw.chance(0.25)
        self.values: dict[Symbol, int] = {}
        self.leads: dict[Lead, tuple[int, ...]] = {}
        self._sizes: dict[int, Size] = {}
        self._ranks: list[int] = []

    def arguments(self, call: Call, ranges: Sequence[tuple[int, int] | None]) -> Call:
        self._ranks = [operand.ndim for operand in call.operands()]
        if any(0 in operand.shape for operand in call.operands()):
            self.hidden &= {"sizes", "layouts"}
        leaves = zip(call.leaves(), ranges, strict=True)
        return call.with_leaves([self._leaf(leaf, values) for leaf, values in leaves])

    @property
    def breaks_allowance(self) -> bool:
        """Whether a size that a verdict may take to be at least 2 is really smaller."""
        if self.source is Source.OPAQUE:
            return False
        quotients = [q for known in self.values for q in known.quotients.values()]
        sizes = [substitute(q.numerator // q.denominator, self.values.get) for q in quotients]
        return any(isinstance(size, int) and size < 2 for size in (*self.values.values(), *sizes))

    def _hides(self, what: str) -> bool:
        return what in self.hidden and self.draw.chance(self.share)

    def _leaf(self, leaf: Any, values: tuple[int, int] | None) -> Any:
        if isinstance(leaf, Operand):
            if not leaf.is_numpy and self._hides("arguments") and self.draw.chance():
                return Unknown()
            return self._tensor(leaf, values)
        if type(leaf) is int and leaf > 0:
            if self._hides("arguments") and self.draw.chance():
                return Number(Kind.INTEGER)
            return self._size(leaf, is_axis=False) if self.draw.chance(0.6) else leaf
        if type(leaf) is float and self._hides("arguments"):
            return Number(Kind.FLOAT)
        return abstract_constant(leaf)

    def _size(self, value: int, is_axis: bool = True) -> Size:
        if self.reuses_symbols and value in self._sizes:
            return self._sizes[value]
        if not self._hides("sizes") or value < (1 if self.hides_ones else 2):
            return value
        factors = [factor for factor in range(2, value // 2 + 1) if value % factor == 0]
        if factors and self.draw.chance(0.4):
            factor = self.draw.choice(factors)
            size = self._size(factor) * self._size(value // factor)
        else:
            size = symbol(f"s{len(self.values)}", self.source, 1 if is_axis else None)
            (fresh,) = size.symbols
            fresh.whole_axis |= is_axis
            self.values[fresh] = value
        if is_axis:
            self._sizes[value] = size
        return size

    def _tensor(self, operand: Operand, values: tuple[int, int] | None) -> Tensor:
        shape = tuple(self._size(size) for size in operand.shape)
        dtype = BY_NAME.get(operand.dtype, ANY_DTYPE)
        if self._hides("dtypes"):
            dtype = self.draw.one_of(ANY_DTYPE, of_kind(dtype.kind))
        dims: Dims = shape
        layout = self._layout(operand, shape)
        if self._hides("ranks"):
            count = self.draw.integer(0, operand.ndim)
            dims = (self._lead(operand.shape[:count], operand.ndim), *shape[count:])
            layout = layout if layout.options is None else OPAQUE
        if dtype.kind is not Kind.INTEGER or (self.hidden and self.draw.chance()):
            values = None
        return Tensor(dims, dtype, layout, values, operand.is_numpy)

    def _layout(self, operand: Operand, shape: Shape) -> Layout:
        if not self._hides("layouts"):
            return CONTIGUOUS if operand.is_plain else layout_of(shape, operand.strides(shape))
        options = [operand.strides(shape), self.draw.relaid(operand).strides(shape)]
        self.draw.random.shuffle(options)
        assumed = layout_of(shape, operand.strides(shape), assumed=True)
        return self.draw.one_of(OPAQUE, assumed, layout_of(shape, *options))

    def _lead(self, sizes: tuple[int, ...], rank: int) -> Lead:
        """A caller's tensor is taken not to enlarge others, so only such a one is called that."""
        is_usual = not self.hides_ones and 1 not in sizes and rank <= min(self._ranks)
        lead = Lead(Source.AXIS if is_usual and not self.opaque_leads else Source.OPAQUE)
        self.leads[lead] = sizes
        return lead


def abstract_constant(value: Any) -> Any:
    """What the interpreter has in place of a constant of torch's or NumPy's."""
    if isinstance(value, torch.dtype | np.dtype) or _is_scalar_type(value):
        return dtype_named(value)
    if isinstance(value, torch.memory_format):
        return MemoryFormat(str(value).removeprefix("torch."))
    if isinstance(value, torch.Size):
        return TorchSize(value)
    return Device() if isinstance(value, torch.device) else value


def _is_scalar_type(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, np.generic)


def dtype_named(dtype: Any) -> DType:
    dtype = np.dtype(dtype) if _is_scalar_type(dtype) else dtype
    return BY_NAME.get(str(dtype).removeprefix("torch."), ANY_DTYPE)
