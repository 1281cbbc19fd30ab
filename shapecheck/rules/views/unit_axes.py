"""Operators that add, remove and stretch axes of size 1."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, place_of
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axes_of, axis_of, refuse, require
from shapecheck.rules.views.targets import may_be_minus_one, requested_dims, split_lead
from shapecheck.tensors.facts import differs, doubt, equal, learn_equal
from shapecheck.tensors.layout import OPAQUE, Shape, Strides
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead, Unknown


@rule("Tensor.unsqueeze_", form=Form.MUTATING)
@rule("unsqueeze")
def unsqueeze(input: Tensor, dim: Dim) -> Tensor:
    if isinstance(dim, Unknown):
        if input.rank is None:
            return _regrouped(input, (Lead(),))
        return _regrouped(input, tuple(opaque(least=0) for _ in range(input.ndim + 1)))
    if input.rank is None:
        if dim not in (0, -1):
            place_of(input, dim + 1 if dim < 0 else dim - 1)
        if dim >= 0:
            return _regrouped(input, (Lead(), *input.known_tail[dim:]))
        place = len(input.dims) + dim + 1
        return _regrouped(input, (*input.dims[:place], 1, *input.dims[place:]))
    axis, shape = axis_of(input, dim, extra=1), input.shape

    def restride(old: Strides) -> Strides:
        return (*old[:axis], old[axis] * shape[axis] if axis < len(old) else 1, *old[axis:])

    return input.viewed((*shape[:axis], 1, *shape[axis:]), restride, keeps_all=True)


@rule("Tensor.squeeze_", form=Form.MUTATING)
@rule("squeeze")
def squeeze(input: Tensor, *dim: object) -> Tensor:
    dims = dim[0] if len(dim) == 1 and isinstance(dim[0], tuple | list) else dim
    known = [each for each in dims if isinstance(each, int)]
    if input.rank is None or len(known) < len(dims):
        return _squeezed_without_rank(input, known if dim and len(known) == len(dims) else None)
    axes = axes_of(input, tuple(known)) if dim else range(input.ndim)
    shape = input.shape
    drops = [axis in axes and equal(size, 1) for axis, size in enumerate(shape)]
    unsure = [axis for axis, drop in enumerate(drops) if drop is None]
    kept = [axis for axis, drop in enumerate(drops) if not drop]
    for axis in unsure:
        doubt(shape[axis])
    if unsure:
        return _regrouped(input, (Lead(), *(shape[axis] for axis in kept if axis > unsure[-1])))
    return input.viewed(
        tuple(shape[axis] for axis in kept), lambda old: (old[a] for a in kept), keeps_all=True
    )


@rule("Tensor.expand broadcast_to")
def expand(input: Tensor, *size: object, implicit: object = False) -> Tensor:
    return expanded(input, requested_dims(size))


@rule("Tensor.expand_as")
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    return expanded(input, other.dims)


def expanded(input: Tensor, requested: Dims) -> Tensor:
    lead, sizes = split_lead(requested)
    own = input.known_tail
    require(
        bool(lead) or len(own) <= len(sizes),
        codes.EXPAND_SIZE,
        lambda: f"cannot expand {input} to {show_dims(requested)}, which has fewer axes",
        "give a size, or -1, for every axis",
    )
    if not lead and sizes[:1] == (-1,):
        input.has_rank(len(sizes))
    if not lead and len(own) == len(sizes):
        input.has_rank(len(sizes))
    own = input.known_tail
    shape = tuple(
        _expanded_size(input, requested, sizes[axis], own[axis] if -axis <= len(own) else None)
        for axis in range(-len(sizes), 0)
    )
    steps = None if lead or input.rank is None else _steps(own, shape[len(shape) - len(own) :])
    if steps is None:
        return input.new((*lead, *shape), layout=OPAQUE)
    added = (0,) * (len(shape) - len(own))
    return input.viewed(
        shape,
        lambda old: (*added, *(stride * step for stride, step in zip(old, steps, strict=True))),
        keeps_all=all(equal(size, 0) is False for size in shape),
    )


def _expanded_size(input: Tensor, requested: Dims, size: Size, own: Size | None) -> Size:
    is_new = own is None and input.rank is not None
    if isinstance(size, int) and size < (0 if is_new else -1):
        refuse(
            codes.EXPAND_SIZE,
            f"cannot expand {input} to {show_dims(requested)}: {size} is not a valid size there",
            "-1 keeps the size of an axis that exists already",
        )
    if own is None:
        return opaque() if size == -1 or (may_be_minus_one(size) and not is_new) else size
    if size == -1:
        return own
    if may_be_minus_one(size):
        return own if equal(own, 1) is False else opaque()
    if differs(own, 1) and differs(own, size):
        refuse(
            codes.EXPAND_SIZE,
            f"cannot expand {input} to {show_dims(requested)}: "
            f"an axis of size {show_size(own)} cannot become {show_size(size)}",
            "only axes of size 1 can grow; use .repeat() to make copies along others",
        )
    if equal(own, 1) is False:
        learn_equal(own, size)
    elif not equal(own, size):
        doubt(own)
    return size


def _steps(own: Shape, shape: Shape) -> list[int] | None:
    """For each axis, 1 if it keeps its stride and 0 if it is stretched."""
    steps = []
    for old, new in zip(own, shape, strict=True):
        if not equal(old, new) and not equal(old, 1):
            return None
        steps.append(1 if equal(old, new) else 0)
    return steps


def _squeezed_without_rank(input: Tensor, dims: Sequence[int] | None) -> Tensor:
    """`dims` is None if any axis may be squeezed."""
    if dims is not None and len(dims) == 1 and dims[0] not in (0, -1):
        place_of(input, dims[0])
    tail = input.known_tail
    if dims is not None and len(dims) == 1 and -len(tail) <= dims[0] < 0:
        place = len(input.dims) + dims[0]
        is_dropped = equal(tail[dims[0]], 1)
        if is_dropped is not None:
            return _regrouped(input, input.dims[: place + 1 - is_dropped] + input.dims[place + 1 :])
    reach = len(tail)
    if dims is not None:
        reach = max((dim + 1 if dim >= 0 else len(tail) + dim + 1 for dim in dims), default=0)
    unsure = [
        place for place, size in enumerate(tail[: max(reach, 0)]) if equal(size, 1) is not False
    ]
    for place in unsure:
        doubt(tail[place])
    return _regrouped(input, (Lead(), *tail[unsure[-1] + 1 if unsure else 0 :]))


def _regrouped(input: Tensor, dims: Dims) -> Tensor:
    layout = input.layout if input.layout.options is None else OPAQUE
    return Tensor(dims, input.dtype, layout, input.values, input.is_numpy)
