"""`view`, `reshape` and the other operators that regroup elements without reordering them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shapecheck.certainty import assumptions
from shapecheck.findings import codes
from shapecheck.findings.analysis import GUESSED
from shapecheck.rules.along import Dim, place_of, replace_axis, size_along
from shapecheck.rules.memory_formats import layout_of_copy
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import (
    ViolationError,
    axis_of,
    require,
    require_min_rank,
    warn,
)
from shapecheck.rules.views.batches import fails_for_batches
from shapecheck.rules.views.intent import Fit, fit
from shapecheck.rules.views.strides import NoView, Transposed, storage_order, view_strides
from shapecheck.rules.views.targets import (
    fitted_dims,
    fitted_sizes,
    requested_dims,
    some_multiple,
    split_lead,
)
from shapecheck.tensors.dtypes import DType, MemoryFormat
from shapecheck.tensors.facts import differs, divides, divisible, is_plural
from shapecheck.tensors.layout import (
    CONTIGUOUS,
    OPAQUE,
    Layout,
    Shape,
    Strides,
    layout_of,
    row_major,
)
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import Size, opaque, product
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, show_size, unknown_tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown


@rule("Tensor.view")
def view(input: Tensor, *size: object, dtype: DType | None = None) -> Tensor:
    first = size[0] if len(size) == 1 else dtype
    if isinstance(first, DType):
        return _reinterpreted(input, first)
    if isinstance(first, Unknown) and not first.is_number:  # a shape or a dtype
        return unknown_tensor(layout=_kept_if_contiguous(input))
    requested = requested_dims(size)
    dims = fitted_dims(input, requested)
    return _viewed(input, dims, lambda: f"reshape({_arguments(requested)})")


@rule("Tensor.view_as")
def view_as(input: Tensor, other: Tensor) -> Tensor:
    return _viewed(input, fitted_dims(input, other.dims), lambda: "reshape_as(...)")


@rule("reshape")
def reshape(input: Tensor, *shape: object) -> Tensor:
    return reshaped(input, fitted_dims(input, requested_dims(shape)))


@rule("Tensor.reshape_as")
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    return reshaped(input, fitted_dims(input, other.dims))


@rule("flatten")
def flatten(input: Tensor, start_dim: Dim = 0, end_dim: Dim = -1) -> Tensor:
    if isinstance(start_dim, Unknown) or isinstance(end_dim, Unknown):
        return reshaped(input, (Lead(),))
    if input.rank is None:
        return reshaped(input, _flattened_without_rank(input, start_dim, end_dim))
    first, last = axis_of(input, start_dim), axis_of(input, end_dim)
    _require_in_order(input, first, last)
    shape = input.shape
    return reshaped(input, (*shape[:first], product(shape[first : last + 1]), *shape[last + 1 :]))


@rule("ravel")
def ravel(input: Tensor) -> Tensor:
    return contiguous(flatten(input))


@rule("unflatten")
def unflatten(input: Tensor, dim: Dim, sizes: Sequence[Size | Many] | Unknown) -> Tensor:
    requested = requested_dims([sizes])
    require(bool(requested), codes.INVALID_ARGUMENT, lambda: "unflatten needs at least one size")
    old = size_along(input, dim)
    lead, new = split_lead(requested)
    if lead:
        place = place_of(input, dim)
        return reshaped(input, (Lead(), *(() if place is None else input.dims[place + 1 :])))
    new = fitted_sizes(input, (old,), new, requested)
    split = reshaped(input, replace_axis(input, dim, *new))
    return (
        split if place_of(input, dim) is not None else split.new(layout=_kept_if_contiguous(input))
    )


@rule("Tensor.contiguous")
def contiguous(
    input: Tensor, *, memory_format: MemoryFormat | Unknown = MemoryFormat.CONTIGUOUS
) -> Tensor:
    if memory_format is MemoryFormat.PRESERVE:
        return input.copy()
    layout = layout_of_copy(input, memory_format)
    return _same_elements(input, input.dims, layout)


@rule("Tensor.resize_", form=Form.MUTATING)
def resize(input: Tensor, *size: object, memory_format: object = None) -> Tensor:
    lead, sizes = split_lead(requested_dims(size))
    require(
        not any(isinstance(size, int) and size < 0 for size in sizes),
        codes.INVALID_ARGUMENT,
        lambda: f"resize_ cannot infer a size, so {show_dims(sizes)} is not a valid shape",
    )
    return _resized(input, (*lead, *sizes), memory_format)


@rule("resize_as_", form=Form.MUTATING)
def resize_as(input: Tensor, the_template: Tensor, *, memory_format: object = None) -> Tensor:
    return _resized(input, the_template.dims, memory_format)


@rule("Tensor.set_", form=Form.MUTATING)
def set_storage(input: Tensor, source: Tensor | None = None) -> Tensor:
    return input.new((0,)) if source is None else input.new(source.dims, layout=source.layout)


def reshaped(input: Tensor, dims: Dims) -> Tensor:
    """A view where the strides allow one, and otherwise a contiguous copy."""
    lead, shape = split_lead(dims)
    if lead or not input.layout.options:
        return _same_elements(input, dims, _kept_if_contiguous(input))
    found = [view_strides(input.shape, strides, shape) for strides in input.stride_options]
    if NoView.UNDECIDED in found or NoView.UNLIKELY in found:
        return _same_elements(input, dims, OPAQUE)
    options = [row_major(shape) if isinstance(option, NoView) else option for option in found]
    return _same_elements(input, dims, layout_of(shape, *options, assumed=input.layout.assumed))


def _viewed(input: Tensor, dims: Dims, replacement: Callable[[], str]) -> Tensor:
    lead, shape = split_lead(dims)
    layout = input.layout
    if lead or not layout.options:
        merges = isinstance(layout, Transposed) and not lead and len(shape) < layout.least_axes
        if merges and assume(assumptions.CONTIGUOUS_ARGUMENT):
            warn(_stride_violation(input, shape, replacement()))
        return _same_elements(input, dims, _kept_if_contiguous(input))
    found = [view_strides(input.shape, strides, shape) for strides in layout.options]
    if all(option in (NoView.IMPOSSIBLE, NoView.UNLIKELY) for option in found):
        if not layout.assumed and NoView.UNLIKELY not in found:
            raise _stride_violation(input, shape, replacement())
        if not layout.assumed or assume(assumptions.CONTIGUOUS_ARGUMENT):
            warn(_stride_violation(input, shape, replacement()))
    elif NoView.UNDECIDED in found and not layout.assumed and fails_for_batches(input, shape):
        warn(_stride_violation(input, shape, replacement()))
    is_open = NoView.UNDECIDED in found or NoView.UNLIKELY in found
    options = [] if is_open else [option for option in found if not isinstance(option, NoView)]
    return _same_elements(input, dims, layout_of(shape, *options, assumed=layout.assumed))


def _stride_violation(input: Tensor, target: Shape, replacement: str) -> ViolationError:
    cause, details = "are out of order in memory", []
    advice = f"use .{replacement}, which copies when it must"
    as_it_stands = Fit.MIXES if input.rank is None else fit(input.shape, target)
    is_certain = len(target) == 1 or as_it_stands > Fit.MIXES
    rename: str | None = replacement.partition("(")[0] + ("" if is_certain else GUESSED)
    for strides in input.stride_options[:1]:
        described = f"{input.name} is {show_dims(input.dims)}"
        if (order := storage_order(input.shape, strides)) is not None:
            details.append(f"{described}, stored as {show_dims(order)}")
            if fit(order, target) > as_it_stands:
                advice, rename = _missing_permute(input, order, target), None
        else:
            cause = "repeat elements" if 0 in strides else "are not evenly spaced in memory"
            details.append(f"{described}, with strides {show_dims(strides)}")
    return ViolationError(
        codes.VIEW_STRIDES,
        f"view cannot merge axes of {input.name if input.rank is None else input} that {cause}",
        advice,
        details=details,
        rename=rename,
    )


def _missing_permute(input: Tensor, order: Shape, target: Shape) -> str:
    return (
        f"a permute seems to be missing: {show_dims(target)} fits the stored order "
        f"{show_dims(order)}, and reshape would fill it from {show_dims(input.dims)}"
    )


def _reinterpreted(input: Tensor, dtype: DType) -> Tensor:
    old, new = input.dtype.bits, dtype.bits
    if old is None or new is None:
        if input.known_tail:
            return input.new((*input.dims[:-1], opaque(least=0)), dtype, OPAQUE)
        return input.new(() if input.rank == 0 else (Lead(),), dtype, OPAQUE)
    if old == new:
        return input.new(dtype=dtype, layout=input.layout)
    require_min_rank(input, 1)
    options = () if input.layout.assumed else input.layout.options
    ratio = max(new // old, 1)
    require(
        not options or not all(_is_misaligned(input.shape, each, ratio) for each in options),
        codes.VIEW_STRIDES,
        lambda: f"the strides of {input} do not allow viewing it as {dtype}",
        "call .contiguous() first",
    )
    last = input.known_tail[-1]
    require(
        divides(ratio, last),
        codes.ELEMENT_COUNT,
        lambda: f"to view {input} as {dtype}, its last size must be a multiple of {ratio}",
    )
    return input.new((*input.dims[:-1], last * old // new), dtype, _kept_if_contiguous(input))


def _is_misaligned(shape: Shape, strides: Strides, ratio: int) -> bool:
    """Whether the bytes of `ratio` neighbouring elements cannot be read as one element."""
    if is_plural(shape[-1]) and differs(strides[-1], 1):
        return True
    outer = zip(shape[:-1], strides, strict=False)
    return any(is_plural(size) and divisible(stride, ratio) is False for size, stride in outer)


def _flattened_without_rank(input: Tensor, first: int, last: int) -> Dims:
    if (first < 0) == (last < 0):
        _require_in_order(input, first, last)
    for dim in {first, last} - {0, -1}:
        place_of(input, dim)
    tail = input.known_tail
    if first < 0 and last < 0:
        if len(tail) < -first:  # 0-d becomes 1-d
            return (Lead(),)
        end = len(tail) + last + 1
        return (*input.dims[:first], product(tail[first:end]), *tail[end:])
    if first < 0 or last >= 0:
        return (Lead(), *(tail[last + 1 :] if first >= 0 else ()))
    end = len(tail) + last + 1
    if 0 in tail:
        return (*(opaque(least=0) for _ in range(first + 1)), *tail[end:])
    (lead,), _ = split_lead(input.dims)
    merged = some_multiple(product(tail[first:end]), input)
    return (*map(lead.axis, range(first)), merged, *tail[end:])


def _require_in_order(input: Tensor, first: int, last: int) -> None:
    require(
        first <= last,
        codes.AXIS_OUT_OF_RANGE,
        lambda: f"cannot flatten {input} from axis {first} to the earlier axis {last}",
    )


def _resized(input: Tensor, dims: Dims, memory_format: object) -> Tensor:
    """A tensor that already has the shape keeps its strides."""
    lead, shape = split_lead(dims)
    is_new = (
        input.rank is not None
        and not lead
        and (input.ndim != len(shape) or any(map(differs, input.shape, shape)))
    )
    layout = CONTIGUOUS if is_new else _kept_if_contiguous(input)
    return input.new(dims, layout=layout if memory_format is None else OPAQUE)


def _same_elements(input: Tensor, dims: Dims, layout: Layout) -> Tensor:
    return Tensor(dims, input.dtype, layout, input.values, input.is_numpy)


def _kept_if_contiguous(input: Tensor) -> Layout:
    return input.layout if input.layout.options is None else OPAQUE


def _arguments(dims: Dims) -> str:
    text = ", ".join(map(show_size, dims))
    return "..." if "?" in text or "..." in text else text
