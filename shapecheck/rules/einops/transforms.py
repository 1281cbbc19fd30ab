"""`rearrange`, `reduce` and `repeat`: split the axes, reorder, drop or add some, and merge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce as fold

from shapecheck.rules.along import exact_share
from shapecheck.rules.einops.operands import Operands, christen, joined, length_of, matched
from shapecheck.rules.einops.patterns import (
    Anonymous,
    Axis,
    Group,
    Pattern,
    parse_pattern,
    refuse_pattern,
    show_group,
)
from shapecheck.rules.einsum import ELLIPSIS, followed_by
from shapecheck.rules.joining import stack
from shapecheck.rules.reductions.totals import accumulated_dtype, truth
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require_kind
from shapecheck.rules.views.reshaping import reshaped
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_INTEGER, BOOL, DType, Kind, either_dtype
from shapecheck.tensors.facts import agree, at_most, divides, equal, note_axis
from shapecheck.tensors.layout import OPAQUE, Strides
from shapecheck.tensors.sizes import Size, product
from shapecheck.tensors.tensor import Dims, Tensor, show_size, tensor_behind
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

Input = Tensor | Operands | Unknown
Runs = dict[Axis, Dims]  # one size for each elementary axis, and any number for the ellipsis

_REDUCTIONS = ("min", "max", "sum", "mean", "prod", "any", "all")


@rule("einops.rearrange")
def rearrange(tensor: Input, pattern: str, **axes_lengths: Size) -> Tensor:
    return _transform(tensor, parse_pattern(pattern), "rearrange", axes_lengths)


@rule("einops.repeat")
def repeat(tensor: Input, pattern: str, **axes_lengths: Size) -> Tensor:
    return _transform(tensor, parse_pattern(pattern), "repeat", axes_lengths)


@rule("einops.reduce")
def reduce(tensor: Input, pattern: str, reduction: object, **axes_lengths: Size) -> Tensor:
    operation = reduction if isinstance(reduction, str) else None
    return _transform(tensor, parse_pattern(pattern), operation, axes_lengths)


def _transform(
    given: Input, pattern: Pattern, operation: str | None, lengths: Mapping[str, Size]
) -> Tensor:
    if isinstance(given, Unknown):
        tensor = tensor_behind(given)
    else:
        tensor = given if isinstance(given, Tensor) else joined(given, stack)
    if any(at_most(length, -1) for length in lengths.values()):
        raise UndecidedError  # einops hands these to reshape and expand as they are
    _require_consistent(pattern, operation, lengths)
    runs = _elementary_sizes(tensor, pattern, lengths)
    dims = _concatenated(
        runs[item] if isinstance(item, str) else (_merged(item, runs),) for item in pattern.right
    )
    dropped = [runs[axis] for axis in pattern.inputs if axis not in pattern.outputs]
    if any(dropped):
        is_sure = any(not isinstance(size, Lead) for run in dropped for size in run)
        dtype = _reduced_dtype(tensor, operation, is_sure)
        is_fresh = is_sure and operation is not None and not tensor.is_numpy
        return tensor.new(dims, dtype) if is_fresh else tensor.new(dims, dtype, OPAQUE)
    return _without_reduction(tensor, pattern, runs, dims)


def _require_consistent(
    pattern: Pattern, operation: str | None, lengths: Mapping[str, Size]
) -> None:
    text, inputs, outputs = pattern.text, pattern.inputs, pattern.outputs
    if operation not in (None, "rearrange", "repeat", *_REDUCTIONS):
        refuse_pattern(text, f"{operation!r} is not one of the reductions {', '.join(_REDUCTIONS)}")
    for axis in inputs if operation in ("rearrange", "repeat") else ():
        if axis not in outputs:
            help = "rearrange and repeat keep every axis; use reduce to drop one"
            refuse_pattern(text, _only_on("left", axis), help)
    for axis in outputs:
        if axis not in inputs and operation not in (None, "repeat"):
            refuse_pattern(text, _only_on("right", axis), "use repeat to add an axis")
    for name in lengths:
        if name not in inputs and name not in outputs:
            refuse_pattern(text, f"a length is given for `{name}`, which it does not name")


def _only_on(side: str, axis: Axis) -> str:
    if isinstance(axis, Anonymous):
        return f"the unnamed axis of length {axis} on its {side} side matches none on the other"
    return f"`{axis}` stands only on its {side} side"


def _elementary_sizes(tensor: Tensor, pattern: Pattern, lengths: Mapping[str, Size]) -> Runs:
    before, rest, after = matched(tensor, pattern.left, pattern.text)
    sizes: dict[Axis, Size] = {}
    for axis in pattern.inputs + pattern.outputs:
        if isinstance(axis, Anonymous):
            sizes[axis] = axis.length
        elif axis in lengths:
            sizes[axis] = lengths[axis]
            note_axis(lengths[axis])
        elif axis == "out":  # a keyword of this name is taken for torch's `out=`
            raise UndecidedError
    groups = (item for item in pattern.left if not isinstance(item, str))
    for group, size in zip(groups, (*before, *after), strict=True):
        _infer(tensor, pattern.text, group, size, sizes)
    runs: Runs = {ELLIPSIS: rest} | {axis: (size,) for axis, size in sizes.items()}
    for axis in pattern.outputs:
        if axis not in runs:
            refuse_pattern(pattern.text, f"the new axis `{axis}` has no length", f"pass {axis}=...")
    for axis, size in sizes.items():
        christen(size, axis)
    return runs


def _infer(tensor: Tensor, text: str, group: Group, size: Size, sizes: dict[Axis, Size]) -> None:
    """Check one axis of the input against its group, and find the length that was left open."""
    left_open = [axis for axis in group if axis not in sizes]
    if len(left_open) > 1:
        refuse_pattern(
            text,
            f"only one length in `{show_group(group)}` can be inferred",
            f"pass the others by name, as in {left_open[0]}=...",
        )
    if len(left_open) == len(group) == 1:
        sizes[group[0]] = size
        return
    known = product(sizes[axis] for axis in group if axis in sizes)
    if not (divides(known, size) if left_open else agree(size, known)):
        refuse_pattern(
            text,
            f"`{show_group(group)}` must be {'a multiple of ' * len(left_open)}{show_size(known)}, "
            f"but is {show_size(size)} in {tensor}",
        )
    if left_open:
        sizes[left_open[0]] = exact_share(size, known)


def _merged(group: Group, runs: Runs) -> Size:
    return length_of(size for axis in group for size in runs[axis])


def _concatenated(runs: Iterable[Dims]) -> Dims:
    return fold(followed_by, runs, ())


def _reduced_dtype(tensor: Tensor, operation: str | None, is_sure: bool) -> DType:
    """`is_sure` is false if just an ellipsis is reduced, and it may stand for no axis."""
    if operation == "mean" and is_sure:
        require_kind(tensor, Kind.FLOAT, Kind.COMPLEX)
    dtype = ANY_DTYPE if operation is None else tensor.dtype
    if operation in ("any", "all"):
        dtype = BOOL if tensor.is_numpy else truth(tensor).dtype
    elif operation in ("sum", "prod"):
        dtype = accumulated_dtype(tensor, None)
        dtype = ANY_INTEGER if tensor.is_numpy and dtype.kind is Kind.INTEGER else dtype
    return dtype if is_sure else either_dtype(dtype, tensor.dtype)


def _without_reduction(tensor: Tensor, pattern: Pattern, runs: Runs, dims: Dims) -> Tensor:
    """The strides follow from the steps that einops takes: reshape, permute, expand, reshape."""
    if tensor.rank is None or tensor.is_numpy:
        is_kept = pattern.inputs == pattern.outputs and tensor.layout.options is None
        return tensor.new(dims, layout=tensor.layout if is_kept else OPAQUE)
    split = reshaped(tensor, _concatenated(runs[axis] for axis in pattern.inputs))
    shape = tensor.new(_concatenated(runs[axis] for axis in pattern.outputs)).shape

    def restride(old: Strides) -> Iterable[Size]:
        remaining = iter(old)
        steps = {axis: [next(remaining) for _ in runs[axis]] for axis in pattern.inputs}
        return (step for axis in pattern.outputs for step in steps.get(axis, [0]))

    keeps_all = split.values is not None and all(equal(size, 0) is False for size in shape)
    moved = split.viewed(shape, restride, keeps_all)
    return moved if shape == dims else reshaped(moved, dims)
