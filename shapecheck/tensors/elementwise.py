"""The dtype and the layout that torch gives to an elementwise result."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    BOOL,
    INT64,
    DType,
    Kind,
    either_dtype,
    promote,
    to_complex,
)
from shapecheck.tensors.facts import at_most, equal, is_plural, resolve
from shapecheck.tensors.layout import (
    ASSUMED_CONTIGUOUS,
    CONTIGUOUS,
    OPAQUE,
    Layout,
    Shape,
    Strides,
    dense_strides,
    layout_of,
)
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, exact_quotient
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Number, UndecidedError

Scalar = bool | int | float | complex | Poly | Number
Operand = Tensor | Scalar

MAX_LAYOUT_COMBINATIONS = 4


def scalar_kind(value: Scalar) -> Kind | None:
    if isinstance(value, Number):
        return value.kind
    if isinstance(value, bool):
        return Kind.BOOL
    if isinstance(value, int | Poly):
        return Kind.INTEGER
    return Kind.FLOAT if isinstance(value, float) else Kind.COMPLEX


def scalar_dtype(value: Scalar) -> DType:
    """The dtype of `torch.tensor(value)`."""
    kind, default = scalar_kind(value), scope().default_dtype
    return ANY_DTYPE if kind is None else (BOOL, INT64, default, to_complex(default))[kind]


def to_floating(dtype: DType) -> DType:
    """The dtype that `sin` or true division gives: integers become the default dtype."""
    return scope().default_dtype if dtype.kind in (Kind.BOOL, Kind.INTEGER) else dtype


def result_dtype(*operands: Operand) -> DType:
    """As `torch.result_type`: within a kind, tensors outrank 0-d tensors, and those numbers."""
    tensors = [operand for operand in operands if isinstance(operand, Tensor)]
    dtype = tensors[0].dtype if tensors else None
    if any(tensor.dtype is not dtype for tensor in tensors):
        dtype = _dtype_of_tensors(tensors)
    for operand in operands:
        if not isinstance(operand, Tensor):
            number = scalar_dtype(operand)
            if number is ANY_DTYPE and dtype is not None and (dtype.kind or 0) >= Kind.FLOAT:
                continue  # an unknown number is taken to be real
            dtype = number if dtype is None else _outrank(dtype, number)
    return dtype or ANY_DTYPE


def _dtype_of_tensors(tensors: list[Tensor]) -> DType:
    unsure = [tensor for tensor in tensors if tensor.rank is None and not tensor.known_tail]
    outcomes = []
    for count in range(len(unsure) + 1):
        for zero_dim in itertools.combinations(unsure[:3], count):
            groups: list[DType | None] = [None, None]
            for tensor in tensors:
                level = tensor.rank == 0 or tensor in zero_dim
                groups[level] = promote(groups[level] or tensor.dtype, tensor.dtype)
            high, low = groups
            outcomes.append(_outrank(high, low) if high and low else high or low or ANY_DTYPE)
    result = outcomes[0] if len(unsure) <= 3 else ANY_DTYPE
    for outcome in outcomes:
        result = either_dtype(result, outcome)
    return result


def _outrank(high: DType, low: DType) -> DType:
    if high.kind is None or low.kind is None:
        return ANY_DTYPE
    if low.kind <= high.kind:
        return high
    if high.kind is Kind.FLOAT:
        return to_complex(high)  # releases differ for bfloat16, which is left open
    return low


def elementwise_layout(dims: Dims, tensors: Sequence[Tensor]) -> Layout:
    """The result keeps the order of its operands' axes, with the gaps closed."""
    if all(tensor.layout.options is None for tensor in tensors):
        decisive = tensors[:1] if tensors and tensors[0].dims == dims else tensors
        return ASSUMED_CONTIGUOUS if any(t.layout.assumed for t in decisive) else CONTIGUOUS
    if dims and isinstance(dims[0], Lead):
        return OPAQUE
    shape: Shape = tuple(size for size in dims if not isinstance(size, Lead))
    if sum(size != 1 for size in shape) < 2 and len(shape) < 4:
        return CONTIGUOUS
    if tensors[0].dims == dims and _orders_every_axis(tensors[0]):
        tensors = tensors[:1]
    choices = [tensor.stride_options for tensor in tensors if tensor.rank != 0]
    combinations = list(itertools.islice(itertools.product(*choices), MAX_LAYOUT_COMBINATIONS + 1))
    if not 0 < len(combinations) <= MAX_LAYOUT_COMBINATIONS:
        return OPAQUE
    shapes = [tensor.shape for tensor in tensors if tensor.rank != 0]
    try:
        options = [
            dense_strides(shape, _axis_order(shape, list(zip(shapes, strides, strict=True))))
            for strides in combinations
        ]
    except UndecidedError:
        return OPAQUE
    return layout_of(shape, *options, assumed=any(tensor.layout.assumed for tensor in tensors))


def _orders_every_axis(tensor: Tensor) -> bool:
    return 1 not in tensor.shape and all(
        0 not in strides and len(set(strides)) == len(strides) for strides in tensor.stride_options
    )


def _axis_order(shape: Shape, operands: list[tuple[Shape, Strides]]) -> list[int]:
    """TensorIterator's insertion sort of the axes, in which the first operand to tell decides."""
    aligned = [_broadcast_strides(shape, *operand) for operand in operands]

    def belongs_outside(inner: int, outer: int) -> bool | None:
        for strides in aligned:
            if strides[inner] == 0 or strides[outer] == 0:
                continue
            if strides[inner] != strides[outer]:
                return _is_greater(strides[inner], strides[outer])
            if shape[inner] != shape[outer] and _is_greater(shape[inner], shape[outer]):
                return True
        return None

    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for place in reversed(range(start)):
            swap = belongs_outside(order[place], order[moving])
            if swap:
                order[place], order[moving] = order[moving], order[place]
                moving = place
            elif swap is False:
                break
    return order[::-1]


def _broadcast_strides(shape: Shape, own: Shape, strides: Strides) -> list[Size]:
    aligned: list[Size] = [0] * (len(shape) - len(own))
    for size, stride, full in zip(own, strides, shape[len(aligned) :], strict=True):
        if equal(size, full):
            aligned.append(resolve(stride))
        elif equal(size, 1) and is_plural(full):
            aligned.append(0)
        else:
            raise UndecidedError
    return aligned


def _is_greater(left: Size, right: Size) -> bool:
    """Compare unequal strides. A multiple counts as greater: a tie needs an axis of size 1."""
    if isinstance(left, int) and isinstance(right, int):
        return left > right
    if exact_quotient(left, right) is not None or at_most(right, left):
        return True
    if exact_quotient(right, left) is not None or at_most(left, right):
        return False
    raise UndecidedError
