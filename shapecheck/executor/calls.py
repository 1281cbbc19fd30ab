"""A call described as plain data, from which both real and abstract arguments are made."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import torch

from shapecheck.tensors.sizes import Size

Spacing = Literal["dense", "stepped", "padded", "expanded"]
Fill = Literal["uniform", "sorted", "simplex", "spd"]


@dataclass(frozen=True, repr=False)
class Operand:
    """A tensor or an array. Its layout is a recipe, which gives strides for symbolic sizes too."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    order: tuple[int, ...] | None = None  # the axes in memory, outermost first
    spacing: tuple[Spacing, ...] | None = None
    between: tuple[float, float] = (-3, 3)  # the upper end is left out
    fill: Fill = "uniform"
    data: tuple[Any, ...] | None = None  # the elements in row-major order, repeated as needed
    is_numpy: bool = False

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def numel(self) -> int:
        return math.prod(self.shape)

    @property
    def is_plain(self) -> bool:
        return self.order is None and self.spacing is None

    def but(self, **changes: Any) -> Operand:
        if len(changes.get("shape", self.shape)) != self.ndim:
            changes = {"order": None, "spacing": None, **changes}
        return dataclasses.replace(self, **changes)

    def strides(self, shape: Sequence[Size]) -> tuple[Size, ...]:
        strides: list[Size] = [0] * self.ndim
        step: Size = 1
        for axis in reversed(self.order or range(self.ndim)):
            spacing = self.spacing[axis] if self.spacing else "dense"
            if spacing != "expanded":
                strides[axis] = step = step * (2 if spacing == "stepped" else 1)
                step = step * ((shape[axis] or 1) + (spacing == "padded"))
        return tuple(strides)

    def build(self, device: str = "cpu") -> Any:
        dense = torch.from_numpy(self._elements()).to(getattr(torch, self.dtype))
        device = "cpu" if self.is_numpy else device
        tensor = torch.empty_strided(
            self.shape, self.strides(self.shape), dtype=dense.dtype, device=device
        )
        stored = tuple(slice(1 if how == "expanded" else None) for how in self.spacing or ())
        tensor[stored].copy_(dense[stored])
        return tensor.numpy() if self.is_numpy else tensor

    def _elements(self) -> Any:
        if self.data:
            return np.resize(np.array(self.data), self.shape)
        generator = np.random.default_rng([len(self.dtype), *self.shape])
        values = np.array(generator.uniform(*self.between, self.shape))
        if self.dtype == "bool":
            return np.array(values > sum(self.between) / 2)
        if "int" in self.dtype:
            values = np.floor(values)
        if self.fill == "sorted" and self.ndim:
            values = np.sort(values)
        elif self.fill == "simplex" and self.ndim:
            values = np.exp(values) / np.exp(values).sum(-1, keepdims=True)
        elif self.fill == "spd" and self.ndim > 1 and self.shape[-1] == self.shape[-2]:
            values = values @ values.swapaxes(-1, -2) + np.eye(self.shape[-1])
        return np.array(values, dtype=np.int64 if "int" in self.dtype else None)

    def __repr__(self) -> str:
        chosen = [
            f"{option.name}={getattr(self, option.name)!r}"
            for option in dataclasses.fields(self)[1:]
            if getattr(self, option.name) != option.default
        ]
        return f"Operand({', '.join([repr(self.shape), *chosen])}).build()"


@dataclass(frozen=True)
class Call:
    """The arguments of an operator, or, with `source`, the variables of a short program."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)
    source: str | None = None

    def mapped(self, change: Callable[[Any], Any]) -> Call:
        """The call with every leaf of its arguments changed, in a fixed order."""
        kwargs = dict(zip(self.kwargs, _mapped(tuple(self.kwargs.values()), change), strict=True))
        return Call(_mapped(self.args, change), kwargs, self.source)

    def leaves(self) -> list[Any]:
        found: list[Any] = []

        def collect(leaf: Any) -> Any:
            found.append(leaf)
            return leaf

        self.mapped(collect)
        return found

    def with_leaves(self, leaves: Sequence[Any]) -> Call:
        remaining = iter(leaves)
        return self.mapped(lambda _: next(remaining))

    def operands(self) -> list[Operand]:
        return [leaf for leaf in self.leaves() if isinstance(leaf, Operand)]


def call(*args: Any, **kwargs: Any) -> Call:
    """A sample for an operator. A method's receiver comes first."""
    return Call(args, kwargs)


def program(source: str, /, **variables: Any) -> Call:
    """A sample for the prelude: an expression, or statements that assign `out`.

    It may use `torch`, `nn`, `F` and `np`. Only `variables` are varied and hidden, so pass sizes
    that way: `program("nn.Linear(n, m)(x)", n=3, m=4, x=draw.tensor((2, 3)))`.
    """
    return Call((), variables, source)


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if type(value) in (tuple, list):
        return type(value)([_mapped(item, change) for item in value])
    if isinstance(value, slice):
        return slice(*_mapped((value.start, value.stop, value.step), change))
    return change(value)
