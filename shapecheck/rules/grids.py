"""Several tensors brought to one shape or rank, and grids of coordinates."""

from __future__ import annotations

import math
from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast, broadcast_dims, require_expandable
from shapecheck.rules.joining import with_at_least
from shapecheck.rules.reductions.totals import accumulated_dtype
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_kind, require_rank, require_same_dtype
from shapecheck.rules.views.unit_axes import expanded
from shapecheck.tensors.dtypes import INT64, Kind, either_dtype
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.layout import OPAQUE, Strides
from shapecheck.tensors.sizes import Size, opaque, product
from shapecheck.tensors.tensor import Dims, Tensor, TorchSize, show_dims, unknown_tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

# Binomial coefficients beyond this are not worked out.
MAX_CHOSEN = 64


@rule("torch.meshgrid")
def meshgrid(*tensors: Tensor, indexing: str | None = None) -> tuple[Tensor, ...]:
    require(
        indexing in (None, "ij", "xy"),
        codes.INVALID_ARGUMENT,
        lambda: f"indexing must be 'ij' or 'xy', not {indexing!r}",
    )
    if not tensors:
        raise UndecidedError
    dtype = require_same_dtype(*tensors)
    axes = list(range(len(tensors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    lengths = [_length_of(tensor) for tensor in tensors]
    shape = tuple(lengths[axis] for axis in axes)

    def spread(tensor: Tensor, own: int) -> Tensor:
        def restride(old: Strides) -> Strides:
            return tuple(old[0] if old and axis == own else 0 for axis in range(len(shape)))

        grid = tensor.viewed(shape, restride, keeps_all=True)
        grid.dtype = tensor.dtype if tensor.dtype.kind is not None else dtype
        return grid

    return tuple(map(spread, tensors, axes))


@rule("torch.cartesian_prod")
def cartesian_prod(*tensors: Tensor) -> Tensor:
    if not tensors:
        raise UndecidedError
    for tensor in tensors:
        require_rank(tensor, 1)
    if len(tensors) == 1:
        return tensors[0]
    count = product(tensor.numel for tensor in tensors)
    return Tensor((count, len(tensors)), require_same_dtype(*tensors))


@rule("torch.combinations")
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    require_rank(input, 1)
    require(r >= 0, codes.INVALID_ARGUMENT, lambda: "r must not be negative")
    if r == 0:
        return input.new((0,))
    pool = resolve(input.numel + (r - 1) * with_replacement)
    count = math.comb(pool, r) if isinstance(pool, int) and r <= MAX_CHOSEN else opaque(least=0)
    return input.new((count, r))


@rule("torch.unravel_index")
def unravel_index(indices: Tensor, shape: Size | Sequence[Size]) -> tuple[Tensor, ...]:
    require_kind(indices, Kind.INTEGER, code=codes.INDEX_DTYPE)
    sizes = shape if isinstance(shape, Sequence) else (shape,)
    require(
        not any(at_most(size, -1) for size in sizes),
        codes.INVALID_ARGUMENT,
        lambda: f"the shape {show_dims(sizes)} holds a negative size",
    )
    return tuple(indices.new(dtype=INT64, layout=OPAQUE) for _ in sizes)


@rule("torch.broadcast_tensors")
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    dims = broadcast(*tensors)
    return tuple(tensor if tensor.dims == dims else expanded(tensor, dims) for tensor in tensors)


@rule("torch.broadcast_shapes")
def broadcast_shapes(*shapes: Size | Sequence[Size | Lead] | Unknown) -> TorchSize:
    dims: Dims = ()
    for shape in shapes:
        if isinstance(shape, Unknown):
            shape = (Lead(),)
        own = tuple(shape) if isinstance(shape, Sequence) else (shape,)
        if any(isinstance(size, Lead) for size in own[1:]):
            raise UndecidedError
        both = f"the shapes {show_dims(dims)} and {show_dims(own)}"
        dims = broadcast_dims(dims, own, both.__str__)
    return TorchSize(dims)


@rule("Tensor.sum_to_size")
def sum_to_size(input: Tensor, *size: Size) -> Tensor:
    """The reverse of broadcasting. It hands back its input if there is nothing to sum."""
    require_expandable(Tensor(size, input.dtype), input.dims, codes.EXPAND_SIZE)
    return Tensor(size, either_dtype(accumulated_dtype(input, None), input.dtype), OPAQUE)


def _register_at_least(rank: int) -> None:
    @rule(f"torch.atleast_{rank}d")
    def at_least(*tensors: Tensor | Sequence[Tensor] | Unknown) -> Tensor | tuple[Tensor, ...]:
        given = tensors[0] if len(tensors) == 1 else tensors
        if isinstance(given, Tensor):
            return with_at_least(given, rank)
        if isinstance(given, Unknown):
            raise UndecidedError
        return tuple(
            with_at_least(item if isinstance(item, Tensor) else unknown_tensor(), rank)
            for item in given
        )


for _rank in (1, 2, 3):
    _register_at_least(_rank)


def _length_of(tensor: Tensor) -> Size:
    """How many places a vector or a 0-d tensor gives to its axis of a grid."""
    if not tensor.known_tail:
        return opaque() if tensor.rank is None else 1
    require_rank(tensor, 1)
    return tensor.numel
