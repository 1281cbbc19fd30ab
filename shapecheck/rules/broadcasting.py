"""Broadcasting, and writing a result into an existing tensor."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.certainty import assumptions
from shapecheck.findings import codes
from shapecheck.findings.codes import Code
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.bounds import Allowance
from shapecheck.tensors.coincidences import may_be_spanned
from shapecheck.tensors.dtypes import DType, can_store
from shapecheck.tensors.elementwise import Operand, elementwise_layout, result_dtype
from shapecheck.tensors.facts import agree, differs, either, equal, is_plural, learn_equal, resolve
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import Poly, Size, Source, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead

# With no caller, an operand of unknown rank is taken not to enlarge one with this many full axes.
RANK_THAT_ABSORBS = 3


def broadcast_dims(
    left: Dims, right: Dims, operands: Callable[[], str], code: Code = codes.BROADCAST
) -> Dims:
    """The shape that two shapes broadcast to. `operands` names them, should they clash."""
    if left == right or not right:
        return left
    if not left:
        return right
    (left_lead, left_sizes), (right_lead, right_sizes) = _split(left), _split(right)
    if _absorbs(left_sizes, left_lead, right_sizes, right_lead):
        right_lead = None
    elif _absorbs(right_sizes, right_lead, left_sizes, left_lead):
        left_lead = None
    sizes: list[Size] = []
    for axis in range(-max(len(left_sizes), len(right_sizes)), 0):
        if -axis > len(left_sizes):
            size = _against_unknown(right_sizes[axis]) if left_lead else right_sizes[axis]
        elif -axis > len(right_sizes):
            size = _against_unknown(left_sizes[axis]) if right_lead else left_sizes[axis]
        elif (both := _broadcast_size(left_sizes[axis], right_sizes[axis])) is None:
            clash = f"{show_size(left_sizes[axis])} against {show_size(right_sizes[axis])}"
            refuse(
                code,
                f"cannot broadcast {operands()}: {clash} at dim {axis}",
                "shapes align from the right, and each pair of sizes must be equal or hold a 1",
            )
        else:
            size = both
        sizes.append(size)
    leads = {
        lead if len(own) == len(sizes) else Lead()
        for lead, own in ((left_lead, left_sizes), (right_lead, right_sizes))
        if lead
    }
    return (*(leads if len(leads) < 2 else [Lead()]), *sizes)


def broadcast(*operands: Operand | None) -> Dims:
    """The shape that the tensors among the operands broadcast to."""
    tensors = [operand for operand in operands if isinstance(operand, Tensor)]
    dims: Dims = ()
    for tensor in tensors:
        dims = broadcast_dims(dims, tensor.dims, lambda: " with ".join(map(str, tensors)))
    return dims


def pointwise(*operands: Operand, dtype: DType | None = None) -> Tensor:
    """An elementwise result: broadcast, promoted unless `dtype` is given, and laid out."""
    tensors = [operand for operand in operands if isinstance(operand, Tensor)]
    dims = tensors[0].dims if len(tensors) == 1 else broadcast(*tensors)
    return Tensor(dims, dtype or result_dtype(*operands), elementwise_layout(dims, tensors))


def require_expandable(tensor: Tensor, target: Dims, code: Code = codes.IN_PLACE_SHAPE) -> None:
    """Require that `tensor` broadcasts to `target` without enlarging it."""
    lead, sizes = _split(target)
    own = tensor.known_tail
    require(
        (lead is not None or len(own) <= len(sizes))
        and not any(
            _surely_not_one(size) and differs(size, full)
            for size, full in zip(reversed(own), reversed(sizes), strict=False)
        ),
        code,
        lambda: f"{tensor} does not broadcast to shape {show_dims(target)}",
    )


def require_storable(result: Tensor, target: Tensor) -> None:
    """Require that an in-place operation can leave `result` in `target`."""
    lead, sizes = _split(target.dims)
    tail = result.known_tail
    require(
        (lead is not None or len(tail) <= len(sizes))
        and all(map(agree, reversed(tail), reversed(sizes))),
        codes.IN_PLACE_SHAPE,
        lambda: f"a result of shape {show_dims(result.dims)} does not fit in place into {target}",
        "use the form that returns a new tensor",
    )
    require_castable(result.dtype, target)
    require_no_overlap(target)


def require_castable(dtype: DType, target: Tensor) -> None:
    require(
        can_store(dtype, target.dtype),
        codes.DTYPE_CAST,
        lambda: f"a result of {dtype} cannot be stored in {target.name}, which is {target.dtype}",
        "use the form that returns a new tensor, or convert the target first",
    )


def require_no_overlap(target: Tensor) -> None:
    options = target.layout.options
    if options and 0 not in target.shape:
        require(
            not all(
                any(s == 0 and is_plural(n) for n, s in zip(target.shape, strides, strict=True))
                for strides in options
            ),
            codes.OVERLAPPING_WRITE,
            lambda: f"{target} is expanded, so several of its elements share one place in memory",
            "call .clone() before writing to it",
        )


def _split(dims: Dims) -> tuple[Lead | None, tuple[Size, ...]]:
    lead = dims[0] if dims and isinstance(dims[0], Lead) else None
    return lead, tuple(size for size in dims if not isinstance(size, Lead))


def _absorbs(
    sizes: tuple[Size, ...], lead: Lead | None, other: tuple[Size, ...], other_lead: Lead | None
) -> bool:
    """Whether a tensor of unknown rank is taken not to enlarge one of known rank."""
    if lead is not None or other_lead is None or not len(other) <= len(sizes) >= RANK_THAT_ABSORBS:
        return False
    if not scope().presumed:
        return False
    batch = resolve(sizes[0])
    is_batched = isinstance(batch, Poly) and all(s.source is Source.AXIS for s in batch.symbols)
    is_likely = is_batched or other_lead.source is Source.AXIS
    return is_likely and assume(assumptions.SMALL_OPERAND) and all(map(is_plural, sizes))


def _surely_not_one(size: Size) -> bool:
    return size == 0 or is_plural(size)


def _may_be_gate(size: Size, other: Size) -> bool:
    return equal(size, 1) is None and may_be_spanned(size, other)


def _against_unknown(size: Size) -> Size:
    return size if equal(size, 1) is False else either(size, opaque())


def _broadcast_size(left: Size, right: Size) -> Size | None:
    if left == right or right == 1:
        return left
    if left == 1:
        return right
    known_left, known_right = resolve(left), resolve(right)
    if known_left == known_right or known_right == 1:
        return left
    if known_left == 1:
        return right
    # Against a fixed size, code may well count on an argument's axis being 1: `2*n` against 2.
    is_fixed = isinstance(known_left, int) or isinstance(known_right, int)
    if (
        _surely_not_one(known_left)
        and _surely_not_one(known_right)
        and differs(left, right, Allowance.WIDTHS if is_fixed else Allowance.ALL)
        and not (_may_be_gate(known_left, known_right) or _may_be_gate(known_right, known_left))
    ):
        return None
    left_decides, right_decides = equal(left, 1) is False, equal(right, 1) is False
    if left_decides and right_decides:
        learn_equal(left, right)
    return left if left_decides else right if right_decides else either(left, right)
