"""Read and change one axis of a tensor, whether or not the rank or the axis is known."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.require import axis_of, require_min_rank
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size, exact_quotient, opaque
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

Dim = int | Unknown

MAX_RANK = 64


def place_of(tensor: Tensor, dim: Dim) -> int | None:
    """Require that the axis exists, and give its position in `tensor.dims` if that is known."""
    require_min_rank(tensor, 1, codes.AXIS_OUT_OF_RANGE)
    if isinstance(dim, Unknown):
        return None
    if tensor.rank is not None:
        return axis_of(tensor, dim)
    if abs(dim) > MAX_RANK:
        raise UndecidedError
    tensor.has_at_least(-dim if dim < 0 else dim + 1)
    return len(tensor.dims) + dim if dim < 0 else None


def size_along(tensor: Tensor, dim: Dim) -> Size:
    place = place_of(tensor, dim)
    size = None if place is None else tensor.dims[place]
    return _any_of(tensor.known_tail) if size is None or isinstance(size, Lead) else size


def replace_axis(tensor: Tensor, dim: Dim, *sizes: Size) -> Dims:
    """The tensor's shape with `sizes` in the place of one axis."""
    place = place_of(tensor, dim)
    if place is not None:
        return (*tensor.dims[:place], *sizes, *tensor.dims[place + 1 :])
    tail = tensor.known_tail
    kept = () if isinstance(dim, Unknown) else tail[dim + 1 :]
    unsure = [_any_of(tail + sizes) for _ in range(len(tail) - len(kept) - 1 + len(sizes))]
    return (*([Lead()] if tensor.rank is None else []), *unsure, *kept)


def insert_axis(tensor: Tensor, dim: Dim, size: Size) -> Dims:
    """The tensor's shape with a new axis, which is `dim` of the result."""
    if isinstance(dim, Unknown):
        return replace_axis(tensor.new((*tensor.dims, size)), dim, size)
    if tensor.rank is not None:
        axis = axis_of(tensor, dim, extra=1)
        return (*tensor.dims[:axis], size, *tensor.dims[axis:])
    if dim == 0:
        return (Lead(), opaque(), *tensor.known_tail)
    if dim == -1:
        return (*tensor.dims, size)
    if dim > 0:
        return replace_axis(tensor, dim - 1, size_along(tensor, dim - 1), size)
    return replace_axis(tensor, dim + 1, size, size_along(tensor, dim + 1))


def exact_share(size: Size, divisor: Size) -> Size:
    """A quotient that leaves no remainder, in the user's own names where they allow it."""
    share = exact_quotient(size, divisor)
    return resolve(size) // resolve(divisor) if share is None else share


def share_rank(first: Tensor, second: Tensor) -> bool:
    """False if the ranks surely differ; otherwise as many sizes are known of each from now on."""
    if first.rank is not None:
        return second.has_rank(first.rank)
    if second.rank is not None:
        return first.has_rank(second.rank)
    if first.dims[0] is second.dims[0]:
        return len(first.dims) == len(second.dims)
    count = max(len(first.known_tail), len(second.known_tail))
    return first.has_at_least(count) and second.has_at_least(count)


def share_leads(tensors: Sequence[Tensor]) -> None:
    """Learn that tensors with as many known sizes have the same unknown axes before them."""
    leads = {lead: None for tensor in tensors for lead in tensor.dims[:1] if isinstance(lead, Lead)}
    ranked = sorted(leads, key=lambda lead: -lead.source)
    for lead in ranked[1:]:
        scope().learn(lead, (ranked[0],))


def _any_of(sizes: Sequence[Size]) -> Size:
    return opaque(least=int(all(at_most(1, size) for size in sizes)))
