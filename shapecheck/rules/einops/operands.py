"""Match the tensors that einops is given against one side of a pattern."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from shapecheck.rules.einops.patterns import refuse_pattern
from shapecheck.rules.einsum import ELLIPSIS, around_ellipsis
from shapecheck.rules.joining import Tensors, as_tensor
from shapecheck.tensors.dtypes import ANY_DTYPE, either_dtype
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, Size, opaque, product
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

# An unknown item stays unknown here, as it need not be torch's tensor.
Operands = Sequence[Tensor | Unknown | Many]


def matched(
    tensor: Tensor, side: Sequence[object], text: str
) -> tuple[Sequence[Size], Dims, Sequence[Size]]:
    """Require the rank that the side names. Gives the sizes before, under and after `...`."""
    is_open = ELLIPSIS in side
    count = len(side) - is_open
    if not (tensor.has_at_least(count) if is_open else tensor.has_rank(count)):
        refuse_pattern(
            text,
            f"it expects rank {count}{' or more' * is_open}, but gets {tensor}",
            "name each axis of the input once, counting a group in parentheses as one",
        )
    return around_ellipsis(side, tensor)


def length_of(dims: Iterable[Size | Lead]) -> Size:
    """The size of these axes once they are merged."""
    return product(opaque() if isinstance(size, Lead) else size for size in dims)


def christen(size: Size, name: object) -> None:
    """Give a size that has no name the one that the pattern has for it."""
    for spelling in (size, resolve(size)):
        symbol = spelling.symbol if isinstance(spelling, Poly) else None
        if symbol is not None and symbol.name is None and isinstance(name, str) and name != "_":
            symbol.name = name


def joined(given: Operands, join: Callable[[Tensors], Tensor]) -> Tensor:
    """Apply a rule of torch's that joins tensors, also to NumPy arrays."""
    tensors = [item if isinstance(item, Many) else as_tensor(item) for item in given]
    arrays = [tensor for tensor in tensors if isinstance(tensor, Tensor) and tensor.is_numpy]
    if not arrays:
        return join(tensors)
    shapes = [
        Tensor(item.dims, item.dtype) if isinstance(item, Tensor) else item for item in tensors
    ]
    dtypes = [item.dtype if isinstance(item, Tensor) else ANY_DTYPE for item in tensors]
    dtype = reduce(either_dtype, dtypes)
    return Tensor(join(shapes).dims, dtype, OPAQUE, is_numpy=True)
