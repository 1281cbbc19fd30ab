"""The shapes of `torch.distributions`, for the prelude."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from shapecheck.rules.broadcasting import broadcast, broadcast_dims
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require_min_rank
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind, either_dtype
from shapecheck.tensors.elementwise import Operand
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Dims, Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown


@rule("_shapecheck.broadcast_parameters")
def broadcast_parameters(first: Operand, second: Operand = 0.0) -> Tensor:
    """A tensor that stands for either parameter, or for anything computed from both."""
    dtypes = [value.dtype for value in (first, second) if isinstance(value, Tensor)]
    dtype = reduce(either_dtype, dtypes) if dtypes else scope().default_dtype
    return Tensor(broadcast(first, second), _if_floating(dtype), OPAQUE)


@rule("_shapecheck.without_last_axes")
def without_last_axes(tensor: Tensor, count: int) -> Tensor:
    if count < 0:
        raise UndecidedError
    require_min_rank(tensor, count)
    return Tensor(tensor.dims[: len(tensor.dims) - count], tensor.dtype, OPAQUE)


@rule("_shapecheck.drawn")
def drawn(single: Tensor, sample_shape: Sequence[Size | Lead] | Unknown) -> Tensor:
    front: Dims = (Lead(),) if isinstance(sample_shape, Unknown) else tuple(sample_shape)
    dims = (*front, *single.dims)
    runs = [place for place, size in enumerate(dims) if isinstance(size, Lead)]
    if runs and runs[-1] > 0:
        dims = (Lead(), *dims[runs[-1] + 1 :])
    return Tensor(dims, single.dtype, OPAQUE)


@rule("_shapecheck.log_prob")
def log_prob(value: Operand, single: Tensor, batch: Tensor, event_rank: int) -> Tensor:
    """`single` is one sample, and `batch` has the shape and dtype of its density."""
    if not isinstance(value, Tensor):
        return batch.new(layout=OPAQUE)
    dims = broadcast_dims(
        value.dims,
        single.dims,
        lambda: f"{value} with a distribution whose samples have shape {show_dims(single.dims)}",
    )
    is_index = single.dtype.kind is Kind.INTEGER
    dtype = batch.dtype if is_index else _if_floating(either_dtype(batch.dtype, value.dtype))
    return without_last_axes(Tensor(dims, dtype), event_rank)


@rule("_shapecheck.multivariate")
def multivariate(loc: Tensor, matrix: Tensor) -> Tensor:
    """One sample, given a batch of means and a batch of matrices."""
    require_min_rank(loc, 1)
    require_min_rank(matrix, 2)
    batch = broadcast_dims(
        loc.dims[:-1], matrix.dims[:-2], lambda: f"the batch axes of {loc} and {matrix}"
    )
    dtype = _if_floating(either_dtype(loc.dtype, matrix.dtype))
    return Tensor((*batch, loc.dims[-1]), dtype, OPAQUE)


def _if_floating(dtype: DType) -> DType:
    return dtype if dtype.kind is Kind.FLOAT else ANY_DTYPE
