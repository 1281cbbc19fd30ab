"""The core operators, written element by element from the shape and strides that a rule gives.

Torch's numbers must equal these, which shows that a rule's shape is right for the right reason.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from shapecheck.executor.calls import Call, Operand
from shapecheck.tensors.tensor import Tensor

MAX_ELEMENTS = 300
_PRECISE = ("float32", "float64", "int32", "int64")

Shape = tuple[int, ...]


def values_differ(name: str, call: Call, claim: Tensor, real: Any) -> bool:
    owner, _, last = name.rpartition(".")
    reference = _REFERENCES.get(last.strip("_")) if owner in ("torch", "Tensor") else None
    operands = call.operands()
    if reference is None or "out" in call.kwargs or not 0 < real.numel() <= MAX_ELEMENTS:
        return False
    if any(o.dtype not in _PRECISE or o.numel == 0 for o in operands):
        return False
    args = [arg.build() if isinstance(arg, Operand) else arg for arg in call.args]
    expected = reference(claim, *args, **call.kwargs)
    return expected is not None and not np.allclose(expected, real.cpu().numpy(), atol=1e-4)


def _shape(claim: Tensor) -> Shape:
    return tuple(size for size in claim.shape if isinstance(size, int))


def _elementwise(shape: Shape, element: Callable[[Shape], Any]) -> Any:
    return np.array([element(place) for place in np.ndindex(shape)]).reshape(shape)


def _matmul(claim: Tensor, left: Any, right: Any) -> Any:
    def part(operand: Any, batch: Shape) -> Any:
        own = operand.shape[:-2]
        return operand[
            tuple(i % n for i, n in zip(batch[len(batch) - len(own) :], own, strict=True))
        ]

    def element(place: Shape) -> Any:
        place = (*place, 0) if right.ndim == 1 else place
        *batch, row, column = (*place[:-1], 0, place[-1]) if left.ndim == 1 else place
        return sum(part(rows, tuple(batch))[row] * part(columns, tuple(batch))[:, column])

    rows = left.numpy()[None] if left.ndim == 1 else left.numpy()
    columns = right.numpy()[:, None] if right.ndim == 1 else right.numpy()
    return _elementwise(_shape(claim), element)


def _through_strides(claim: Tensor, input: Any, *order: Any) -> Any:
    """A view reads the input's own memory at the claimed strides."""
    if len(claim.stride_options) != 1 or isinstance(order[0], torch.dtype):
        return None
    memory = input.new_empty(0).set_(input.untyped_storage()).numpy()
    (strides,) = claim.stride_options
    return _elementwise(_shape(claim), lambda place: memory[sum(map(operator.mul, place, strides))])


def _row_major(claim: Tensor, input: Any, *shape: Any) -> Any:
    """The last index runs fastest, before and after."""
    elements = iter([input.numpy()[place] for place in np.ndindex(tuple(input.shape))])
    return _elementwise(_shape(claim), lambda place: next(elements))


def _scatter(claim: Tensor, input: Any, dim: int, index: Any, src: Any, reduce: Any = None) -> Any:
    result = np.atleast_1d(input.numpy().copy())
    places = np.atleast_1d(index.numpy())
    source = np.atleast_1d(src.numpy()) if torch.is_tensor(src) else np.full(places.shape, src)
    written = set()
    for place in np.ndindex(places.shape):
        moved = list(place)
        moved[dim] = places[place]
        target = tuple(moved)
        if reduce is None and target in written:
            return None  # which of two writes lasts is not defined
        written.add(target)
        old, new = result[target], source[place]
        result[target] = old + new if reduce == "add" else old * new if reduce else new
    return result.reshape(_shape(claim))


_REFERENCES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("matmul", "mm", "bmm", "mv", "dot"), _matmul),
    **dict.fromkeys(("view", "permute", "transpose"), _through_strides),
    "reshape": _row_major,
    "scatter": _scatter,
    "scatter_add": partial(_scatter, reduce="add"),
}
