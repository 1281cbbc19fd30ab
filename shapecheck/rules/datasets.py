"""What scikit-learn and Gymnasium do with arrays, for the prelude."""

from __future__ import annotations

import math

from shapecheck.certainty.assumptions import EVERY_VALUE_DRAWN
from shapecheck.findings import codes
from shapecheck.rules.numpy.arrays import converted, new_array
from shapecheck.rules.pooled import holding, pool_of
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse
from shapecheck.rules.tables.table import ranks
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_FLOAT, FLOAT32, FLOAT64, INT64, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.pools import Pool, Span
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import Poly, Size, Source, opaque, symbol, total
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead


@rule("_shapecheck.random_rows")
def random_rows(count: Size, is_fair: object = True) -> object:
    """Indices, which if fair are drawn with no regard to what they point at."""
    pool = Pool((), is_shuffled=True) if is_fair is True else None
    return holding(new_array((count,), INT64), pool)


def row_count(data: object) -> Size:
    array = converted(data)
    return array.shape[0] if array.rank else opaque()


@rule("_shapecheck.split_sizes")
def split_sizes(count: Size, train: object, test: object) -> tuple[Size, Size]:
    count = resolve(count)
    test = 0.25 if train is None and test is None else test

    def size(share: object, is_test: bool) -> Size:
        if isinstance(share, float) and isinstance(count, int) and 0 < share < 1:
            return math.ceil(share * count) if is_test else math.floor(share * count)
        return share if isinstance(share, int | Poly) else opaque()

    first, second = size(train, False), size(test, True)
    if train is None and isinstance(count - second, int):
        first = count - second
    if test is None and isinstance(count - first, int):
        second = count - first
    return first, second


@rule("_shapecheck.float_matrix")
def float_matrix(data: object, width: object = None) -> object:
    """What a transformer makes of its input, with as many columns or with `width`."""
    array = converted(data)
    if array.rank == 2:
        rows, columns = array.shape
    else:
        rows, columns = opaque(), symbol(None, Source.OPAQUE, loss=getattr(data, "loss", None))
    is_double = array.dtype is FLOAT64 or array.dtype.kind in (Kind.BOOL, Kind.INTEGER)
    dtype = FLOAT64 if is_double else FLOAT32 if array.dtype is FLOAT32 else ANY_FLOAT
    if width is not None:
        columns = width if isinstance(width, int | Poly) else opaque()
    return new_array((rows, columns), dtype, OPAQUE)


def _whole_spans(data: object) -> tuple[Span | None, ...]:
    pool = data.pool if isinstance(data, Tensor) else None
    return pool.spans if pool and pool.is_whole and not pool.stock.is_spoiled else (None,)


@rule("_shapecheck.category_count")
def category_count(data: object) -> Size:
    """How many distinct values the columns have, added up."""
    spans = _whole_spans(data)
    array = converted(data)
    is_single = array.rank == 1 or array.dims[1:] == (1,)
    if not spans or not (is_single or array.dims[1:] == (len(spans),)):
        return opaque()
    return total(span.distinct if span and span.distinct else opaque() for span in spans)


@rule("_shapecheck.encoded")
def encoded(data: object, count: object, is_fitted_on_it: bool) -> object:
    """Labels from 0, as a `LabelEncoder` that knows `count` classes gives them."""
    array = new_array((row_count(data),), INT64)
    if not isinstance(count, int) or count < 1:
        return array
    if not is_fitted_on_it:
        pool = data.pool if isinstance(data, Tensor) else None
        is_fair = pool and not pool.stock.is_spoiled and len(pool.spans) == 1 and pool.spans[0]
        if not is_fair or is_fair.distinct != count:
            return array
        return holding(array, Pool((Span(0, count - 1, count),), is_shuffled=True))
    assert isinstance(data, Tensor) and data.pool
    span, pool = data.pool.spans[0], data.pool
    cells = ranks(span.cells) if span and span.cells and not pool.stock.is_reordered else None
    spans = (Span(0, count - 1, count, cells),)
    return holding(array, Pool(spans, is_whole=True, is_shuffled=pool.is_shuffled))


@rule("_shapecheck.unknown_array")
def unknown_array(*dims: Size | Lead) -> object:
    return new_array(dims, ANY_DTYPE, OPAQUE)


@rule("_shapecheck.some_floats")
def some_floats(count: Size) -> object:
    return new_array((count,), ANY_FLOAT)


@rule("_shapecheck.is_tensor_or_array")
def is_tensor_or_array(value: object) -> bool:
    return isinstance(value, Tensor)


@rule("_shapecheck.require_action")
def require_action(action: object, count: int) -> None:
    pool = pool_of(action)
    span = pool.span if pool else None
    if span and span.high >= count and assume(EVERY_VALUE_DRAWN):
        refuse(
            codes.INDEX_VALUE,
            f"the action can be {span.high} but the environment has only {count} actions",
            "size the policy's output with env.action_space.n",
        )
