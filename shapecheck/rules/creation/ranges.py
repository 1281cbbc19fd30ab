"""Evenly spaced numbers, windows, and the indices of a triangle."""

from __future__ import annotations

import math

from shapecheck.findings import codes
from shapecheck.rules.creation.arguments import as_scalar, as_size, chosen_dtype
from shapecheck.rules.elementwise.operands import require_single_value
from shapecheck.rules.numpy.constants import MAX_ELEMENTS, holding
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require
from shapecheck.tensors.dtypes import ANY_DTYPE, INT32, INT64, DType, Kind, to_complex
from shapecheck.tensors.elementwise import scalar_kind
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, ceil_divide, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown

_REAL = (int, float)
SIGNAL_WINDOWS = (
    "bartlett blackman cosine exponential gaussian general_cosine general_hamming hamming hann"
    " kaiser nuttall"
)


@rule("torch.arange")
def arange(
    start: object = 0, end: object = None, step: object = 1, *, dtype: object = None
) -> Tensor:
    if any(isinstance(bound, Many) for bound in (start, end, step)):
        raise UndecidedError
    if end is None:
        start, end = 0, start
    chosen = chosen_dtype(dtype, _dtype_of_range(start, end, step))
    first, last, stride = _whole(start), _whole(end), _whole(step)
    if isinstance(step, Unknown) and step.kind is not Kind.INTEGER:
        stride = None
    if first is None or last is None or stride is None:
        count = _fractional_count(start, end, step) if chosen.kind is Kind.FLOAT else None
        return Tensor((opaque(least=0) if count is None else count,), chosen)
    _require_direction(at_most(first, last), at_most(last, first), stride)
    size = _whole_count(last - first, stride)
    values = None
    if isinstance(first, int) and isinstance(stride, int) and isinstance(size, int) and size:
        final = first + (size - 1) * stride
        values = (min(first, final), max(first, final)) if chosen in (INT64, INT32) else None
    result = Tensor((size,), chosen, values=values)
    if values and isinstance(first, int) and isinstance(stride, int):
        holding(result, tuple(range(first, final + stride, stride)[: MAX_ELEMENTS + 1]))
    return result


@rule("torch.range")
def closed_range(start: object, end: object, step: object = 1, *, dtype: object = None) -> Tensor:
    size: Size = opaque()
    if isinstance(start, int | Poly) and isinstance(end, int | Poly) and isinstance(step, int):
        _require_direction(at_most(start, end), at_most(end, start), step)
        size = (end - start) // step + 1
    return Tensor((size,), chosen_dtype(dtype))


def _dtype_of_range(*bounds: object) -> DType:
    kinds = {scalar_kind(as_scalar(bound)) for bound in bounds}
    return scope().default_dtype if Kind.FLOAT in kinds else ANY_DTYPE if None in kinds else INT64


def _whole(bound: object) -> Size | None:
    """The bound as an integer. One that nothing shows to be fractional is taken to be whole."""
    if isinstance(bound, int | Poly):
        return resolve(bound)
    if isinstance(bound, NumpyScalar) and bound.dtype.kind is not Kind.INTEGER:
        return _whole(bound.value)
    if isinstance(bound, float):
        return int(bound) if bound.is_integer() else None
    if isinstance(bound, Unknown) and bound.kind in (None, Kind.INTEGER):
        return bound.as_size()
    return None


def _whole_count(span: Size, step: Size) -> Size:
    if isinstance(step, int) and step < 0:
        return ceil_divide(-span, -step)
    is_forward = isinstance(step, int) or at_most(0, step) or at_most(0, span)
    return ceil_divide(span, step) if is_forward else opaque(least=0)


def _fractional_count(start: object, end: object, step: object) -> int | None:
    if not (isinstance(start, _REAL) and isinstance(end, _REAL) and isinstance(step, _REAL)):
        return None
    _require_direction(start <= end, end <= start, step)
    count = (end - start) / step
    return math.ceil(count) if math.isfinite(count) else None


def _require_direction(rises: bool | None, falls: bool | None, step: Size | float) -> None:
    if not isinstance(step, Poly):
        require(step != 0, codes.INVALID_ARGUMENT, lambda: "the step of a range cannot be 0")
        require(
            rises if step > 0 else falls,
            codes.INVALID_ARGUMENT,
            lambda: f"a step of {step} leads away from the end of this range",
        )


@rule("torch.linspace")
def linspace(start: object, end: object, steps: object, *, dtype: object = None) -> Tensor:
    require_single_value(start, "start")
    require_single_value(end, "end")
    default = scope().default_dtype
    kinds = {scalar_kind(as_scalar(start)), scalar_kind(as_scalar(end))}
    inferred = (
        to_complex(default) if Kind.COMPLEX in kinds else ANY_DTYPE if None in kinds else default
    )
    return Tensor((as_size(steps),), chosen_dtype(dtype, inferred))


@rule("torch.logspace")
def logspace(
    start: object, end: object, steps: object, base: object = 10, *, dtype: object = None
) -> Tensor:
    return linspace(start, end, steps, dtype=dtype)


@rule(
    "torch.bartlett_window torch.blackman_window torch.hamming_window torch.hann_window"
    " torch.kaiser_window"
)
def window(
    window_length: object, *form: object, dtype: object = None, **coefficients: object
) -> Tensor:
    chosen = chosen_dtype(dtype)
    require(
        chosen.kind not in (Kind.BOOL, Kind.INTEGER),
        codes.DTYPE_UNSUPPORTED,
        lambda: f"a window needs a floating-point dtype, not {chosen}",
    )
    return Tensor((as_size(window_length),), chosen)


@rule(" ".join(f"torch.signal.windows.{name}" for name in SIGNAL_WINDOWS.split()))
def signal_window(M: object, *, dtype: object = None, **coefficients: object) -> Tensor:
    return window(M if not isinstance(M, float) else Unknown(), dtype=dtype)


@rule("torch.tril_indices")
def tril_indices(row: object, col: object, offset: object = 0, *, dtype: object = None) -> Tensor:
    count = _count_on_and_below(as_size(row), as_size(col), offset)
    return Tensor((2, opaque(least=0) if count is None else count), chosen_dtype(dtype, INT64))


@rule("torch.triu_indices")
def triu_indices(row: object, col: object, offset: object = 0, *, dtype: object = None) -> Tensor:
    return tril_indices(col, row, -offset if isinstance(offset, int) else offset, dtype=dtype)


def _count_on_and_below(rows: Size, columns: Size, offset: object) -> Size | None:
    if not isinstance(offset, int):
        return None
    if not (isinstance(rows, int) and isinstance(columns, int)):
        is_half = rows == columns and offset in (0, -1)
        return rows * (rows + 1 + 2 * offset) // 2 if is_half else None

    def triangle(side: int) -> int:
        return max(side, 0) * (max(side, 0) + 1) // 2

    # Row i holds i + offset + 1 elements, less those that would lie beyond the last column.
    unclipped = triangle(rows + offset) - triangle(offset)
    return unclipped - (triangle(rows + offset - columns) - triangle(offset - columns))
