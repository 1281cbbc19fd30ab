"""Concatenation and stacking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NoReturn

from shapecheck.findings import codes
from shapecheck.rules.along import (
    Dim,
    insert_axis,
    place_of,
    replace_axis,
    share_leads,
    share_rank,
    size_along,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axis_of, refuse
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, either_dtype, promote
from shapecheck.tensors.facts import (
    agree,
    at_most,
    differs,
    either,
    equal,
    is_plural,
    maximum,
    resolve,
)
from shapecheck.tensors.layout import (
    ASSUMED_CONTIGUOUS,
    CONTIGUOUS,
    OPAQUE,
    Layout,
    Shape,
    Strides,
    channels_last,
    layout_of,
    row_major,
)
from shapecheck.tensors.sizes import Poly, Size, Source, opaque, total
from shapecheck.tensors.tensor import Tensor, show_size, tensor_behind, unknown_tensor
from shapecheck.tensors.unknowns import Element, Lead, Many, UndecidedError, Unknown

Tensors = Sequence[Tensor | Many]


@rule("torch.cat torch.concat torch.concatenate", out="castable")
def cat(tensors: Tensors, dim: Dim = 0) -> Tensor:
    listed, repeated = listed_and_repeated(tensors)
    for tensor in listed:
        if tensor.rank == 0:
            refuse(
                codes.CONCAT_SIZE,
                f"cannot concatenate {tensor}, which has no axes",
                "use torch.stack, or give it an axis with .unsqueeze(0)",
            )
    dtype = joined_dtype(listed, repeated)
    joined = [tensor for tensor in listed if tensor.dims != (0,)]
    if not joined and not repeated:
        return Tensor((0,), dtype)
    model = _model_among(joined, dim) if joined else _join_alternatives(repeated, dim)
    if model is None:
        return unknown_tensor(dtype)
    aligned = [tensor for tensor in joined if tensor is model or _has_to_fit(tensor, model)]
    _require_same_sizes(model, aligned, dim, "concatenate")
    fitted = set(aligned)
    sizes = [
        size_along(tensor, dim) if tensor in fitted else _size_unless_skipped(tensor, dim)
        for tensor in joined
    ]
    if repeated:
        filled = not joined and all(at_most(1, size_along(tensor, dim)) for tensor in repeated)
        sizes.append(opaque(least=int(filled)))
    result = Tensor(replace_axis(model, dim, total(sizes)), dtype)
    result.layout = joined_layout(result, listed, repeated)
    result.values = None if repeated else _joined_values(listed)
    return result


@rule("torch.stack", out="castable")
def stack(tensors: Tensors, dim: Dim = 0) -> Tensor:
    listed, repeated = listed_and_repeated(tensors)
    dtype = joined_dtype(listed, repeated)
    model = listed[0] if listed else _join_alternatives(repeated, None)
    if model is None:
        return unknown_tensor(dtype)
    _require_same_sizes(model, listed, None, "stack")
    count = len(listed) + opaque(least=int(not listed)) if repeated else len(listed)
    values = None if repeated else _joined_values(listed)
    if isinstance(dim, Unknown) or model.rank is None:
        dims = insert_axis(model, dim, count)
        return Tensor(dims, dtype, _layout_if_any_is_plain(listed or repeated[:1]), values)
    axis = axis_of(model, dim, extra=1)
    shape = (*model.shape[:axis], count, *model.shape[axis:])
    return Tensor(shape, dtype, _stacked_layout(shape, axis, listed, repeated), values)


@rule("torch.cat torch.concat torch.concatenate torch.stack")
def join_without_list(tensors: Tensor, dim: object = 0) -> Tensor:
    refuse(
        codes.INVALID_ARGUMENT,
        f"{tensors} stands where a list of tensors is needed",
        "put the tensors to be joined in one list or tuple",
    )


@rule("torch.cat torch.concat torch.concatenate torch.stack")
def join_numbers(tensors: Sequence[object], dim: object = 0) -> NoReturn:
    if not any(isinstance(item, float | Element) for item in tensors):
        raise UndecidedError
    _refuse_numbers()


def _refuse_numbers() -> NoReturn:
    refuse(
        codes.INVALID_ARGUMENT,
        "the list holds Python numbers, but only tensors can be joined",
        "use torch.tensor(...) for a list of numbers, or leave out .item()",
    )


@rule("torch.hstack", out="castable")
def hstack(tensors: Tensors) -> Tensor:
    raised = _each(tensors, lambda tensor: with_at_least(tensor, 1))
    listed, repeated = listed_and_repeated(raised)
    first = listed[0] if listed and listed[0] is raised[0] else None
    ranks = {tensor.ndim == 1 for tensor in ([first] if first else listed + repeated)}
    return cat(raised, Unknown() if len(ranks) > 1 else 0 if ranks.pop() else 1)


@rule("torch.vstack torch.row_stack", out="castable")
def vstack(tensors: Tensors) -> Tensor:
    return cat(_each(tensors, lambda tensor: with_at_least(tensor, 2)), 0)


@rule("torch.dstack", out="castable")
def dstack(tensors: Tensors) -> Tensor:
    return cat(_each(tensors, lambda tensor: with_at_least(tensor, 3)), 2)


@rule("torch.column_stack", out="castable")
def column_stack(tensors: Tensors) -> Tensor:
    return cat(_each(tensors, lambda t: t if t.ndim > 1 else t.new((t.numel, 1))), 1)


@rule("torch.nn.utils.rnn.pad_sequence")
def pad_sequence(
    sequences: Tensors,
    batch_first: bool = False,
    padding_value: object = 0.0,
    padding_side: object = "right",
) -> Tensor:
    listed, repeated = listed_and_repeated(sequences)
    first = None if isinstance(sequences[0], Many) else listed[0]
    dtype = first.dtype if first else reduce(either_dtype, (t.dtype for t in listed + repeated))
    model = first or _join_alternatives(listed + repeated, 0)
    if model is None or model.rank is None:
        return Tensor((Lead(), opaque(), opaque()), dtype)
    for tensor in listed if first else ():
        pairs = zip(tensor.known_tail[:0:-1], model.shape[:0:-1], strict=False)
        if any(is_plural(own) and differs(own, wanted) for own, wanted in pairs):
            refuse(
                codes.CONCAT_SIZE,
                f"cannot pad {model} and {tensor} to one length: they differ beyond dim 0",
                "pad_sequence pads only the first axis; move the one that varies there",
            )
    lengths = (size_along(tensor, 0) for tensor in listed)
    length = opaque() if repeated else reduce(maximum, lengths)
    count = len(listed) + opaque(least=int(not listed)) if repeated else len(listed)
    front = (count, length) if batch_first else (length, count)
    return Tensor((*front, *model.shape[1:]), dtype)


def with_at_least(tensor: Tensor, rank: int) -> Tensor:
    """As `torch.atleast_1d`, `atleast_2d` or `atleast_3d`."""
    if len(tensor.known_tail) >= rank:
        return tensor
    if tensor.rank is None:
        kept = tensor.known_tail if rank < 3 else ()
        return tensor.new(
            (Lead(), *(opaque() for _ in range(rank - len(kept))), *kept), None, OPAQUE
        )
    if tensor.rank == 0:
        return tensor.viewed((1,) * rank, lambda _: (1,) * rank, keeps_all=True)
    if tensor.rank == 1:
        size = tensor.shape[0]
        tensor = tensor.viewed((1, size), lambda old: (old[0] * size, old[0]), keeps_all=True)
    return _with_last_axis(tensor) if rank == 3 else tensor


def as_tensor(value: object) -> Tensor:
    if isinstance(value, Unknown) and not value.is_number:
        return tensor_behind(value)
    if not isinstance(value, Tensor):
        raise UndecidedError
    return value


def listed_and_repeated(tensors: Tensors) -> tuple[list[Tensor], list[Tensor]]:
    """The operands that are surely there, and one from each run of unknown length."""
    listed = [item for item in tensors if isinstance(item, Tensor)]
    elements = [run.element() for run in tensors if isinstance(run, Many)]
    if not listed and len(elements) == 1 and type(elements[0]) is Element:
        _refuse_numbers()
    repeated = [as_tensor(element) for element in elements]
    if not tensors or any(tensor.is_numpy for tensor in listed + repeated):
        raise UndecidedError
    return listed, repeated


def joined_dtype(listed: Sequence[Tensor], repeated: Sequence[Tensor] = ()) -> DType:
    if not listed:
        return reduce(either_dtype, (tensor.dtype for tensor in repeated))
    dtype = reduce(promote, (tensor.dtype for tensor in listed))
    for tensor in repeated:
        dtype = either_dtype(dtype, promote(dtype, tensor.dtype))
    return dtype


def joined_layout(result: Tensor, listed: Sequence[Tensor], repeated: Sequence[Tensor]) -> Layout:
    """Channels-last if every operand looks so, and otherwise contiguous."""
    deciding = listed or (repeated if len(repeated) == 1 else [])
    plain = _layout_if_any_is_plain(deciding)
    if result.rank is None or plain is CONTIGUOUS:
        return plain
    if result.rank not in (4, 5):
        return CONTIGUOUS
    shape = result.shape
    looks = [_looks_channels_last(tensor) for tensor in deciding]
    refuting = [tensor for tensor, look in zip(deciding, looks, strict=True) if look is False]
    if refuting or plain is ASSUMED_CONTIGUOUS:
        return ASSUMED_CONTIGUOUS if all(t.layout.assumed for t in refuting) else CONTIGUOUS
    if not repeated and all(looks) and not any(tensor.layout.assumed for tensor in listed):
        return layout_of(shape, channels_last(shape))
    return layout_of(shape, row_major(shape), channels_last(shape))


def _with_last_axis(tensor: Tensor) -> Tensor:
    if tensor.rank is None:
        return tensor.new((*tensor.dims, 1), layout=tensor.layout)
    return tensor.viewed((*tensor.shape, 1), lambda old: (*old, 1), keeps_all=True)


def _each(tensors: Tensors, change: Callable[[Tensor], Tensor]) -> Tensors:
    def changed(run: Many) -> Many:
        return Many(lambda: change(as_tensor(run.element())))

    return [changed(item) if isinstance(item, Many) else change(item) for item in tensors]


def _may_be_skipped(tensor: Tensor) -> bool:
    """Whether this may have shape (0,), which `cat` passes over whatever the others' shapes."""
    tail = tensor.known_tail
    if len(tail) != 1:
        return not tail
    size = resolve(tail[0])
    # The last size of a tensor of unknown rank is often made up, without a thought for zero.
    whole = size.symbol if isinstance(size, Poly) and tensor.rank is None else None
    return equal(size, 0) is not False or (whole is not None and whole.source < Source.PARAMETER)


def _has_to_fit(tensor: Tensor, model: Tensor) -> bool:
    if not _may_be_skipped(tensor):
        return True
    return model.rank == 1 == tensor.rank or tensor.dims[:-1] == model.dims[:-1] != ()


def _model_among(tensors: Sequence[Tensor], dim: Dim) -> Tensor | None:
    """An operand that has the result's shape, apart from the joined axis."""
    for tensor in tensors:
        if not _may_be_skipped(tensor):
            return tensor
    first = tensors[0]
    if dim in (0, -1) and all(tensor.dims[:-1] == first.dims[:-1] for tensor in tensors):
        is_one_tensor = all(tensor.dims == first.dims for tensor in tensors)
        if is_one_tensor or all(tensor.known_tail for tensor in tensors):
            first.has_at_least(1)
            return first
    return unknown_tensor() if dim in (0, -1) else None


def _size_unless_skipped(tensor: Tensor, dim: Dim) -> Size:
    first = tensor.dims[0]
    is_argument = isinstance(first, Lead) and first.source is Source.AXIS
    return size_along(tensor, -1) if dim == -1 and (is_argument or tensor.known_tail) else opaque(0)


def _join_alternatives(tensors: Sequence[Tensor], dim: Dim | None) -> Tensor | None:
    """A tensor that stands for any one of these. `dim` is the axis along which they are joined."""
    first = tensors[0]
    if dim is not None and any(map(_may_be_skipped, tensors)):
        is_flat = dim in (0, -1) and all(tensor.rank == 1 for tensor in tensors)
        return first.new((opaque(least=0),)) if is_flat else None
    if all(tensor.dims == first.dims for tensor in tensors):
        return first
    if first.rank is None or any(tensor.rank != first.rank for tensor in tensors):
        return None
    shapes = (tensor.shape for tensor in tensors)
    return first.new([reduce(either, sizes) for sizes in zip(*shapes, strict=True)])


def _require_same_sizes(
    model: Tensor, tensors: Sequence[Tensor], dim: Dim | None, verb: str
) -> None:
    """Require that all have the model's shape, apart from the axis `dim` if there is one."""
    if dim is not None:
        place_of(model, dim)
    for tensor in tensors:
        if not share_rank(model, tensor):
            refuse(
                codes.CONCAT_SIZE,
                f"cannot {verb} {model} and {tensor}: they differ in their number of axes",
                "give them the same rank, for instance with unsqueeze",
            )
    if isinstance(dim, Unknown):
        return
    place = None if dim is None else place_of(model, dim)
    count = len(model.known_tail)
    axes = [axis for axis in range(-count, 0) if axis + len(model.dims) != place]
    if dim is not None and place is None:
        axes = axes[dim + 1 :]
    for tensor in tensors:
        share_rank(model, tensor)
        own, wanted = tensor.known_tail, model.known_tail
        for axis in axes:
            if not agree(wanted[axis], own[axis]):
                refuse(
                    codes.CONCAT_SIZE,
                    f"cannot {verb} {model} and {tensor}"
                    + ("" if dim is None else f" along dim {dim}")
                    + f": {show_size(wanted[axis])} against {show_size(own[axis])}"
                    + f" at dim {axis + (model.rank or 0)}",
                    "stack needs equal shapes; pad the tensors first, or use torch.cat"
                    if dim is None
                    else f"every size but that of dim {dim} must be the same; cat never broadcasts",
                )
    if dim is None or place is not None:
        share_leads([model, *tensors])


def _joined_values(tensors: Sequence[Tensor]) -> tuple[int, int] | None:
    bounds = [bound for tensor in tensors for bound in tensor.values or ()]
    return (min(bounds), max(bounds)) if len(bounds) == 2 * len(tensors) else None


def _layout_if_any_is_plain(tensors: Sequence[Tensor]) -> Layout:
    plain = [tensor.layout for tensor in tensors if tensor.layout.options is None]
    if not plain:
        return OPAQUE
    return ASSUMED_CONTIGUOUS if all(layout.assumed for layout in plain) else CONTIGUOUS


def _stacked_layout(
    shape: Shape, axis: int, listed: Sequence[Tensor], repeated: Sequence[Tensor]
) -> Layout:
    """`stack` concatenates along an old axis and splits it; only a new last axis is made first."""
    if axis == len(shape) - 1:
        whole = Tensor(shape, ANY_DTYPE)
        return joined_layout(
            whole, [*map(_with_last_axis, listed)], [*map(_with_last_axis, repeated)]
        )
    length = shape[axis + 1]
    merged = (*shape[:axis], shape[axis] * length, *shape[axis + 2 :])
    whole = Tensor(merged, ANY_DTYPE)
    whole.layout = joined_layout(whole, listed, repeated)
    if whole.layout.options is None:
        return whole.layout
    return whole.viewed(shape, lambda old: (*old[:axis], old[axis] * length, *old[axis:])).layout


def _looks_channels_last(tensor: Tensor) -> bool | None:
    """As `Tensor.suggest_memory_format` in torch's C++ core."""
    if tensor.rank is None:
        return None
    if tensor.rank not in (4, 5) or tensor.layout.options is None:
        return False
    answers = {_is_channels_last_order(tensor.shape, strides) for strides in tensor.stride_options}
    return answers.pop() if len(answers) == 1 else None


def _is_channels_last_order(shape: Shape, strides: Strides) -> bool | None:
    """The stride of an axis of size 1 counts too, but is not tracked well enough to tell."""
    conditions: list[bool | None] = []
    reach: Size = 1
    for axis in (1, *range(len(shape) - 1, 1, -1), 0):
        if equal(shape[axis], 1):
            conditions.append(None)
        else:
            conditions += [at_most(2, shape[axis]), at_most(reach, strides[axis])]
            reach = strides[axis] * shape[axis]
    return False if False in conditions else None if None in conditions else True
