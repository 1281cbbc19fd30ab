"""A declared shape: it fills in what is not known of a tensor, and is held against the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from shapecheck.findings import codes
from shapecheck.rules.numpy.dtypes import SCALAR_TYPES
from shapecheck.rules.require import refuse
from shapecheck.tensors.dtypes import (
    ANY_COMPLEX,
    ANY_DTYPE,
    ANY_FLOAT,
    ANY_INTEGER,
    BY_NAME,
    DType,
    dtypes_clash,
)
from shapecheck.tensors.facts import agree, note_axis, resolve
from shapecheck.tensors.pools import MAX_MAGNITUDE, Pool, Span
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, symbol
from shapecheck.tensors.tensor import Tensor, show_size

# torch and NumPy give these names different widths.
_KINDS = {"int": ANY_INTEGER, "float": ANY_FLOAT, "complex": ANY_COMPLEX}


class Declared(NamedTuple):
    text: str
    sizes: Sequence[Size | str | None]  # a text is a name that has no size yet, None is `...`
    dtype: DType
    bound: Size | None


def dtype_named(name: str | None) -> DType:
    if name is None:
        return ANY_DTYPE
    return _KINDS.get(name) or BY_NAME.get(name) or SCALAR_TYPES.get(name, ANY_INTEGER)


def apply_declared(tensor: Tensor, declared: Declared, names: dict[str, Size]) -> Tensor:
    """The tensor itself, if the declaration tells nothing new."""

    def mismatch(reason: str) -> NoReturn:
        message = f"{tensor} does not match `{declared.text}`: {reason}"
        help = "give it the declared shape, or correct the declaration"
        refuse(codes.ANNOTATION_MISMATCH, message, help)

    sizes = list(declared.sizes)
    if None not in sizes:
        if not tensor.has_rank(len(sizes)):
            mismatch(f"the rank must be {len(sizes)}")
    elif not tensor.has_at_least(len(sizes) - 1 if tensor.rank else sizes[::-1].index(None)):
        mismatch(f"the rank must be at least {len(sizes) - 1}")
    dims = list(tensor.dims)
    for place, wanted in _aligned(sizes, tensor.rank is not None):
        size = dims[place]
        assert isinstance(size, int | Poly)
        wanted = names.get(wanted, wanted) if isinstance(wanted, str) else wanted
        if isinstance(wanted, str):
            dims[place] = whole = without_loss(size, None if wanted == "_" else wanted)
            names |= {wanted: whole} if wanted != "_" else {}
        elif not agree(size, wanted):
            mismatch(f"a size of {show_size(size)} stands where {show_size(wanted)} is expected")
        elif not isinstance(size, int):
            note_axis(wanted)
            dims[place] = without_loss(wanted, None)
    if dtypes_clash(tensor.dtype, declared.dtype):
        mismatch(f"it is {tensor.dtype}")
    is_vague = not tensor.dtype.exact and declared.dtype is not ANY_DTYPE
    bound = None if declared.bound is None else resolve(declared.bound)
    if isinstance(bound, int) and tensor.values and tensor.values[1] >= bound:
        mismatch(f"it holds {tensor.values[1]}")
    result = tensor.new(dims, declared.dtype if is_vague else None, tensor.layout)
    result.pool = tensor.pool
    if isinstance(bound, int) and 0 < bound < MAX_MAGNITUDE:
        if tensor.pool and tensor.pool.is_whole and tensor.ends and tensor.ends[1] >= bound:
            mismatch(f"it holds {tensor.ends[1]}")
        if not tensor.ends:
            result.pool = Pool((Span(0, bound - 1),), is_shuffled=True)
    result.loss = tensor.loss if result.rank is None else None
    if _facts(result) == _facts(tensor):
        return tensor
    result.values, result.elements = tensor.values, tensor.elements
    result.is_registered, result.reordered_at = tensor.is_registered, tensor.reordered_at
    return result


def _facts(tensor: Tensor) -> tuple[object, ...]:
    return tensor.dims, tensor.dtype, tensor.loss, tensor.pool


def _aligned(sizes: list[Size | str | None], has_rank: bool) -> list[tuple[int, Size | str]]:
    """Each declared size whose axis is known, with that axis."""
    run = sizes.index(None) if None in sizes else len(sizes)
    return [
        (place if place < run else place - len(sizes), size)
        for place, size in enumerate(sizes)
        if size is not None and (has_rank or place > run)
    ]


def without_loss(size: Size, name: str | None) -> Size:
    """A size that the user has vouched for is no longer lost, even if it stays a symbol."""
    known = resolve(size)
    if isinstance(known, int):
        return known
    part = known.symbol
    if not any(each.loss for each in known.symbols):
        if part is not None and part.name is None:
            part.name = name
        return known
    source = min(each.source for each in known.symbols)
    whole = symbol(name or (part.name if part else None), source, part.least if part else 0)
    if part is not None:
        scope().learn(part, whole)
    return whole
