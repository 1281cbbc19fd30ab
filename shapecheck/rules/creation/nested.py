"""The shape, dtype and range of values of nested Python sequences."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from shapecheck.findings import codes
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.require import require
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, Kind, of_kind, promote
from shapecheck.tensors.elementwise import scalar_dtype
from shapecheck.tensors.facts import differs, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, Many, Record, Unknown


def describe_nested(data: object) -> Tensor:
    """What torch would make of `data`, which is a number or sequences of numbers."""
    if isinstance(data, tuple | list):
        return _describe_sequence(data)
    if isinstance(data, range):
        return _describe_range(data)
    if isinstance(data, Poly):
        data = resolve(data)
    if isinstance(data, bool | int | float | complex | Poly):
        return Tensor((), scalar_dtype(data), values=(data, data) if type(data) is int else None)
    if isinstance(data, Tensor):
        return data if data.is_numpy else _describe_element(data)
    if isinstance(data, NumpyScalar):
        return Tensor((), data.dtype)
    if isinstance(data, Unknown) and data.is_number:
        # It may be one of NumPy's scalars after all, which keep their own width.
        return Tensor((), of_kind(data.kind))
    return Tensor((Lead(),), ANY_DTYPE)


def _describe_element(tensor: Tensor) -> Tensor:
    if 0 in tensor.dims:
        return Tensor((Lead(),), tensor.dtype)
    require(
        not any(differs(size, 1) for size in tensor.known_tail),
        codes.TENSOR_RANK,
        lambda: f"{tensor} has several elements, so it cannot be one element of a new tensor",
        "join tensors with torch.stack",
    )
    return Tensor((), tensor.dtype)


def _describe_range(data: range) -> Tensor:
    if not data:
        return Tensor((0,), scope().default_dtype)
    first, last = data[0], data[-1]
    count = (last - first) // data.step + 1
    return Tensor((count,), INT64, values=(min(first, last), max(first, last)))


def _describe_sequence(data: Sequence[object]) -> Tensor:
    if not data:
        return Tensor((0,), scope().default_dtype)
    if isinstance(data[0], Tensor) and data[0].rank and 0 not in data[0].dims:
        require(
            not any(isinstance(item, Record) for item in data),
            codes.INVALID_ARGUMENT,
            lambda: "a tensor cannot be made of an array and a dict",
            "`env.reset()` returns a pair: write `observation, info = env.reset()`",
        )
    distinct = {id(item): item for item in data}.values()
    items = [describe_nested(item) for item in distinct if not isinstance(item, Many)]
    runs = [describe_nested(item.element()) for item in distinct if isinstance(item, Many)]
    count: Size = sum(not isinstance(item, Many) for item in data)
    if runs:
        count = count + opaque(least=0)
    dtype = reduce(promote, (item.dtype for item in (*items, *runs)))
    shaped = [item for item in items if item.rank is not None]
    if shaped and 0 not in shaped[0].shape:
        for item in shaped[1:]:
            _require_regular(shaped[0], item)
    first = next((item for item in (*shaped, *runs) if item.rank is not None), None)
    if first is None:
        return Tensor((Lead(),), dtype)
    ranges = [item.values for item in items if item.values]
    values = None
    if not runs and len(ranges) == len(items) and dtype.kind is Kind.INTEGER:
        values = (min(low for low, _ in ranges), max(high for _, high in ranges))
    return Tensor((count, *first.shape), dtype, values=values)


def _require_regular(first: Tensor, other: Tensor) -> None:
    require(
        not any(map(differs, first.shape, other.shape)) and len(other.shape) >= len(first.shape),
        codes.CONCAT_SIZE,
        lambda: (
            f"the rows of this tensor differ in shape: {show_dims(first.shape)}"
            f" and {show_dims(other.shape)}"
        ),
        "pad the rows to one length",
    )
