"""Carrying the range of labels and ids through operators, which know nothing of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.registry import rule
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, DType, Kind
from shapecheck.tensors.facts import equal, resolve
from shapecheck.tensors.pools import (
    MAX_MAGNITUDE,
    Pool,
    Span,
    any_index,
    draw,
    joined_span,
    pool_of_size,
    span_of,
)
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Element, Many, Number, Unknown

_COPIES = frozenset("array astype clone copy tensor".split())
_CONVERSIONS = _COPIES | frozenset(
    (
        "FloatTensor DoubleTensor IntTensor LongTensor Tensor Variable as_tensor asanyarray "
        "asarray ascontiguousarray contiguous cpu cuda data detach double float from_numpy int "
        "long numpy pin_memory to type type_as unbatched"
    ).split()
)
_REARRANGEMENTS = frozenset(
    (
        "T expand expand_as expand_dims flatten flip permute ravel repeat reshape squeeze "
        "swapaxes t tile transpose unsqueeze view view_as"
    ).split()
)
_JOINS = frozenset("cat collate concat concatenate hstack stack vstack".split())
_SOURCES = frozenset("arange permutation randint randperm".split())
_KEEPING_THEIR_OWN = frozenset({"encoded", "labels", "sampled"})
# These may give a pool although no operand is a tensor that has one.
STARTING = _SOURCES | _JOINS | frozenset("LongTensor array as_tensor asarray tensor".split())


def pool_of(value: object) -> Pool | None:
    if isinstance(value, Tensor):
        return value.pool
    if isinstance(value, Unknown) and (value.is_size or value.kind is Kind.INTEGER):
        value = value.as_size()
    return pool_of_size(value) if isinstance(value, Poly) else None


def spoil(value: object) -> None:
    """It was written to, or the code picks among its values."""
    if pool := pool_of(value):
        pool.stock.is_spoiled = True


def note_compared(symbol: str, *sides: object) -> None:
    """A test of one label may keep it from what follows."""
    for side in sides if not symbol.startswith("is") else ():
        if isinstance(side, Tensor):
            if side.pool and all(size == 1 for size in side.known_tail):
                spoil(side)
        elif isinstance(side, Poly | Number):
            spoil(side)


def note_unknown_use(tensor: Tensor, function: str, may_write: bool = False) -> None:
    """`function`, for which there is no rule, gets the tensor."""
    if tensor.pool is None:
        return
    if function == "shuffle":
        tensor.pool.stock.is_reordered = True
    elif may_write or function.endswith("_") or function in _WRITERS:
        spoil(tensor)


_WRITERS = frozenset(
    "at copyto fill fill_diagonal flat partition place put put_along_axis putmask sort".split()
)


def carry(operator: str, args: Sequence[Any], kwargs: dict[str, Any], result: Any) -> Any:
    """The result, with what is known of its values. `operator` is a name without its owner."""
    if not args:
        return result
    first = args[0]
    if operator in _KEEPING_THEIR_OWN:
        return result
    if operator in _SOURCES and not isinstance(first, Tensor):
        if operator == "randint" and type(result) is Number and result.kind is Kind.INTEGER:
            result.become(draw(Pool((None,))))
        return holding(result, _started(operator, args, kwargs, result))
    pool = pool_of(first) if isinstance(first, Tensor) else None
    if pool is None:
        is_gathered = operator in STARTING and operator not in _SOURCES
        return holding(result, _gathered(first, result) if is_gathered else None)
    span = pool.span if pool.is_whole and len(args) == 1 and not kwargs else None
    if operator in ("max", "min") and span:
        end = span.high if operator == "max" else span.low
        return holding(result, Pool((Span(end, end, 1),), is_whole=True))
    if operator == "unique" and span and span.distinct and isinstance(result, Tensor):
        return holding(result.new((span.distinct,)), Pool((span,), is_whole=True))
    return holding(result, _followed(operator, first, pool, args[1:], kwargs, result))


def _followed(
    operator: str,
    source: Tensor,
    pool: Pool,
    args: Sequence[Any],
    kwargs: dict[str, Any],
    result: Any,
) -> Pool:
    if operator == "__getitem__":
        return _selected(source, pool, args[0])
    if operator == "item":
        return pool.flat() if not args else pool.blank()
    if not isinstance(result, Tensor) or 0 in result.dims:
        return pool.blank()
    if operator in _CONVERSIONS and _fits(pool, result.dtype) and result.dims == source.dims:
        is_cast = result.dtype is not source.dtype and result.dtype.exact and source.dtype.exact
        return pool.copied() if is_cast or operator in _COPIES else pool
    if operator in _REARRANGEMENTS and result.dtype is source.dtype:
        return pool.flat()
    if operator in ("__add__", "__sub__") and not kwargs and result.dims == source.dims:
        offset = _constant(args[0])
        if offset is not None:
            moved = pool.shifted(offset if operator == "__add__" else -offset).copied()
            return moved if moved.spans and _fits(moved, result.dtype) else pool.blank().copied()
    is_computed = operator.startswith("__") or (result.dtype is not source.dtype)
    return pool.blank().copied() if is_computed else pool.blank()


def holding(result: Any, pool: Pool | None) -> Any:
    if pool is None:
        return result
    if isinstance(result, Tensor):
        if result.dtype.kind is Kind.FLOAT and pool.spans == (None,) and not result.is_numpy:
            return result  # activations are not worth following
        tensor = result.copy()
        tensor.elements, tensor.is_registered = result.elements, result.is_registered
        tensor.loss, tensor.pool = result.loss, pool
        return tensor
    if type(result) in (tuple, list) and any(isinstance(part, Tensor) for part in result):
        return type(result)(holding(part, pool.blank()) for part in result)
    span = pool.span
    constant = span.low if span and pool.is_whole and span.low == span.high else None
    if isinstance(result, NumpyScalar) and constant is not None:
        return NumpyScalar(result.dtype, constant)
    if isinstance(result, NumpyScalar | Element) and (span or pool.is_any_index):
        kind = result.dtype.kind if isinstance(result, NumpyScalar) else result.kind
        if kind is Kind.INTEGER:
            result.become(draw(pool) if constant is None else constant)
    return result


def _constant(value: object) -> int | None:
    if isinstance(value, NumpyScalar) and value.value is not None and value.value % 1 == 0:
        return int(value.value)
    return value if type(value) is int else None


def _fits(pool: Pool, dtype: DType) -> bool:
    if dtype is not ANY_DTYPE and any(span and span.is_text for span in pool.spans):
        return False
    limit = MAX_MAGNITUDE if (dtype.bits or 64) > 16 else 127
    least = -limit if limit == MAX_MAGNITUDE else 0
    spans = filter(None, pool.spans)
    return dtype is not BOOL and all(least <= s.low and s.high <= limit for s in spans)


def _started(
    operator: str, args: Sequence[Any], kwargs: dict[str, Any], result: Any
) -> Pool | None:
    is_tensor = isinstance(result, Tensor)
    if not is_tensor or 0 in result.dims or kwargs.keys() & {"low", "high", "step", "end", "stop"}:
        return None
    bounds = list(args)
    if operator == "randint":
        bounds = bounds[:2] if result.is_numpy or "size" in kwargs else bounds[:-1]
        bounds = [bound for bound in bounds if bound is not None]
    bounds = [resolve(bound) if isinstance(bound, Poly) else bound for bound in bounds]
    if not bounds or not all(isinstance(bound, int | Poly | Unknown) for bound in bounds):
        return None
    if not all(type(bound) is int for bound in bounds):
        is_index = operator != "arange" and (len(bounds) == 1 or bounds[0] == 0)
        return Pool((), is_shuffled=True) if is_index else None
    if len(bounds) > 3 or 0 in bounds[2:] or max(map(abs, bounds)) > MAX_MAGNITUDE:
        return None
    pool = Pool((span_of(range(*bounds)),), is_whole=True)
    if not _fits(pool, result.dtype):
        return None
    if operator == "arange":
        return pool
    return replace(pool.sampled(), is_whole=operator != "randint")


def _gathered(items: object, result: Any) -> Pool | None:
    """Of a tensor that is made of a label, or of a list of labels or of tensors."""
    if not isinstance(result, Tensor):
        return None
    if isinstance(items, tuple | list) and items and all(type(item) is int for item in items):
        listed = Pool((span_of(tuple(items)),), is_whole=True)
        return listed if result.rank == 1 and _fits(listed, result.dtype) else None
    pools = []
    for item in items if isinstance(items, tuple | list) else [items]:
        pool = pool_of(item.element() if isinstance(item, Many) else item)
        if pool is None or pool.stock.is_spoiled:
            return None
        pools.append(pool)
    if not pools or not all(_fits(pool, result.dtype) for pool in pools):
        return None
    first, width = pools[0], result.dims[-1:]
    if all(pool.by_column and (len(pool.spans),) == width for pool in pools):
        spans = tuple(map(joined_span, zip(*(pool.spans for pool in pools), strict=True)))
        return Pool(spans, by_column=True, is_shuffled=first.is_shuffled)
    span = joined_span([pool.span for pool in pools])
    return Pool((span,), is_shuffled=all(pool.is_shuffled for pool in pools))


def _selected(source: Tensor, pool: Pool, index: object) -> Pool:
    parts = index if isinstance(index, tuple) else (index,)
    taking = [part for part in parts if part is not None]
    if not source.rank or len(taking) > source.rank or pool.stock.is_spoiled:
        return pool.blank()
    if any(part is ... for part in taking):
        place = next(n for n, part in enumerate(taking) if part is ...)
        taking[place : place + 1] = [slice(None)] * (source.rank - len(taking) + 1)
    taking += [slice(None)] * (source.rank - len(taking))
    chosen: Pool | None = pool
    if pool.by_column:
        chosen = _columns(pool, taking.pop())
    for axis, part in enumerate(taking):
        if chosen is not None and not (isinstance(part, slice) and part == slice(None)):
            chosen = rows_of(chosen if axis == 0 else chosen.flat(), part, source.shape[axis])
    if chosen is None:
        return pool.blank()
    is_picked = any(isinstance(part, Tensor) and part.rank != 1 for part in parts)
    return chosen.flat() if is_picked or any(part is None for part in parts) else chosen


def _columns(pool: Pool, part: object) -> Pool | None:
    if type(part) is int and -len(pool.spans) <= part < len(pool.spans):
        return replace(pool, spans=(pool.spans[part],), by_column=False)
    if isinstance(part, slice) and is_fixed(part) and pool.spans[part]:
        return replace(pool, spans=pool.spans[part])
    return None


def is_fixed(part: slice) -> bool:
    ends = (part.start, part.stop, part.step)
    return all(end is None or type(end) is int for end in ends) and part.step != 0


def rows_of(pool: Pool, part: object, count: Size) -> Pool | None:
    """Only a choice that is blind to the values keeps their range, unless each row is known."""
    is_mixed = pool.is_shuffled or pool.stock.is_reordered
    listed = [span.cells for span in pool.spans if span and span.cells and not is_mixed]
    if type(part) is int and not is_mixed:
        part = slice(part, part + 1 or None)
    if isinstance(part, slice) and is_fixed(part) and listed:
        spans = tuple(span and span.part(part) for span in pool.spans)
        return replace(pool, spans=spans)
    if isinstance(part, slice):
        is_batch = bool(listed) and isinstance(listed[0], tuple) and _is_moving(part)
        return pool.sampled() if is_mixed or is_batch else None
    return pool.sampled() if type(part) is int or reaches_all(part, count) else None


def _is_moving(part: slice) -> bool:
    return all(isinstance(end, Poly | Unknown) for end in (part.start, part.stop))


def reaches_all(index: object, count: Size) -> bool:
    pool = pool_of(index)
    if pool is None or pool.is_any_index:
        return pool is not None
    span = pool.span
    return span is not None and span.low == 0 and equal(span.high + 1, count) is True


@rule("_shapecheck.any_index")
def some_index() -> Size:
    return any_index()


@rule("_shapecheck.labels")
def labels(array: Tensor, count: object, first: int = 0) -> object:
    """The array, holding each of `count` classes in no order."""
    count = resolve(count) if isinstance(count, Poly) else count
    if type(count) is not int or not 0 < count < MAX_MAGNITUDE:
        return array
    span = Span(first, first + count - 1, count)
    return holding(array, Pool((span,), is_whole=True, is_shuffled=True))


@rule("_shapecheck.sampled")
def sampled(array: Tensor) -> object:
    """The array, of which it is no longer sure that it holds every value."""
    return holding(array, array.pool and array.pool.sampled())


@rule("_shapecheck.as_label")
def as_label(value: object) -> Size:
    """A 0-d tensor or a number, as the Python integer that it holds."""
    pool = pool_of(value)
    span = pool.span if pool else None
    if pool is None or span is None:
        return value if isinstance(value, int | Poly) else opaque(least=None)
    return span.low if pool.is_whole and span.low == span.high else draw(pool)


@rule("_shapecheck.is_any_index")
def is_any_index(index: object) -> bool:
    """Whether a loader that goes through all items may ask for this one."""
    pool = pool_of(index)
    return type(index) is int or (pool is not None and pool.is_any_index)


def with_labels(element: Any, items: Sequence[Any], index: object) -> Any:
    """One of a list's items, each a label or a tuple with labels, if the index may be any."""
    pool = pool_of(index)
    if pool is None or not pool.is_any_index:
        return element
    if type(element) is tuple and all(type(i) is tuple and len(i) == len(element) for i in items):
        return tuple(map(_one_label, element, zip(*items, strict=True)))
    return _one_label(element, items)


def _one_label(element: Any, items: Sequence[Any]) -> Any:
    span = span_of(items) if all(type(item) is int for item in items) else None
    is_label = span is not None and (span.distinct or 0) > 1
    return draw(Pool((span,))) if is_label else element
