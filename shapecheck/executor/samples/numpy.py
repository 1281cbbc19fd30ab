"""NumPy's functions, methods and attributes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from shapecheck.executor.calls import Call, Operand, call, program
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import NUMPY_DTYPES, Draw
from shapecheck.executor.samples.indexing import subscript
from shapecheck.rules.numpy import attributes, dtypes, fourier, random, reductions, ufuncs

EVERY_DTYPE = (*NUMPY_DTYPES, "float32", "float16", "int16", "int8", "complex64", "complex128")


def _named(*groups: str | Iterable[str]) -> str:
    """Names as `numpy_rule` takes them, spelt for `samples`."""
    text = " ".join(group if isinstance(group, str) else " ".join(group) for group in groups)
    return " ".join(n if "." in n else f"np.{n} ndarray.{n}" for n in text.split())


def _ufuncs(groups: Iterable[str]) -> str:
    return " ".join(f"ndarray.{n}" if "__" in n else f"np.{n}" for n in " ".join(groups).split())


def _array(draw: Draw, shape: Sequence[int] | None = None, min_rank: int = 0) -> Operand:
    shape = draw.shape(min_rank, 3) if shape is None else shape
    return draw.array(shape, EVERY_DTYPE, between=(1, 4))


def _nested(draw: Draw, shape: Sequence[int]) -> Any:
    if not shape:
        return draw.one_of(1, 2, 3, 2, 2.5, True)
    if draw.chance(0.15):
        return _array(draw, shape)
    return [_nested(draw, shape[1:]) for _ in range(shape[0])]


def _array_like(draw: Draw, shape: Sequence[int] | None = None) -> Any:
    shape = draw.shape(0, 3) if shape is None else shape
    return (
        _nested(draw, shape) if math.prod(shape) < 20 and draw.chance(0.3) else _array(draw, shape)
    )


def _first(draw: Draw, shape: Sequence[int] | None = None) -> Any:
    return _array(draw, shape) if draw.is_method else _array_like(draw, shape)


def _dtype(draw: Draw) -> Any:
    name = draw.dtype((*EVERY_DTYPE, "uint16", "uint64"))
    return draw.one_of(name, np.dtype(name).type, draw.one_of(float, int, bool, "float", "f4", "d"))


def _shape(draw: Draw) -> Any:
    return draw.one_of(draw.size(), draw.shape(), list(draw.shape()))


def _spread(draw: Draw, items: Sequence[int]) -> Sequence[Any]:
    return items if draw.is_method and items and draw.chance() else [tuple(items)]


@samples(" ".join(f"np.{name}" for name in (*attributes.CONSTANTS, "nan")))
def constant(draw: Draw) -> Call:
    return call()


@samples("np.dtype")
def dtype(draw: Draw) -> Call:
    return call(_dtype(draw))


@samples(
    _named(
        "shape ndim size real imag copy ravel nonzero round argsort cumsum cumprod squeeze",
        "ndarray.dtype ndarray.T ndarray.tolist ndarray.flatten ndarray.__len__ np.around np.sort",
        "np.atleast_1d np.atleast_2d np.atleast_3d np.ascontiguousarray np.nan_to_num np.unique",
        "np.flip np.flipud np.fliplr np.flatnonzero np.argwhere np.where np.triu np.tril np.diff",
        "transpose np.random.permutation np.asfortranarray",
        _ufuncs(ufuncs.UNARY),
    )
)
def one_array(draw: Draw) -> Call:
    return call(_first(draw))


@samples("np.sqrt np.log2 np.floor np.ceil")
def of_constant(draw: Draw) -> Call:
    return call(draw.one_of(64, 2.5, 7, 0))


@samples("ndarray.item")
def item(draw: Draw) -> Call:
    return call(_array(draw, draw.sizes(draw.integer(0, 2), 1, 1)))


@samples("ndarray.astype")
def astype(draw: Draw) -> Call:
    return call(_array(draw), _dtype(draw))


@samples("torch.from_numpy")
def from_numpy(draw: Draw) -> Call:
    return call(_array(draw))


@samples("Tensor.numpy")
def to_numpy(draw: Draw) -> Call:
    return call(draw.tensor(dtype=EVERY_DTYPE))


@samples("np.zeros np.ones np.empty np.full")
def filled(draw: Draw) -> Call:
    fill = [draw.one_of(2, 0.5, True)] * (draw.op == "full")
    return call(_shape(draw), *fill, **draw.some(dtype=_dtype(draw), order=draw.choice("CF")))


@samples("np.array np.asarray np.asanyarray np.zeros_like np.ones_like np.empty_like np.full_like")
def from_data(draw: Draw) -> Call:
    data = draw.tensor(dtype=NUMPY_DTYPES) if draw.chance(0.1) else _array_like(draw)
    options = draw.some(ndmin=draw.integer(0, 3)) if draw.op == "array" else {}
    return call(data, *[2.5] * (draw.op == "full_like"), **draw.some(dtype=_dtype(draw)), **options)


@samples("np.eye np.tri np.identity")
def eye(draw: Draw) -> Call:
    count = 1 if draw.op == "identity" else draw.integer(1, 3)
    return call(*draw.sizes(count), **draw.some(dtype=_dtype(draw)))


@samples("np.arange")
def arange(draw: Draw) -> Call:
    bounds = [draw.number(), draw.one_of(7, 4, 1.3, -3), draw.one_of(1, 2, 3, -1, -2, 0.1)]
    return call(*bounds[: draw.integer(1, 3)], **draw.some(dtype=_dtype(draw)))


@samples("np.linspace np.logspace np.geomspace")
def linspace(draw: Draw) -> Call:
    options = draw.some(num=draw.size(), endpoint=False, dtype=_dtype(draw))
    return call(draw.number(), _array_like(draw, draw.shape(0, 1)), **options)


@samples("np.meshgrid")
def meshgrid(draw: Draw) -> Call:
    vectors = [_array(draw, [size]) for size in draw.shape(1, 3)]
    return call(*vectors, **draw.some(indexing=draw.one_of("ij", "xy")))


@samples("np.loadtxt")
def loadtxt(draw: Draw) -> Call:
    return call(["1 0"] * draw.size(), **draw.some(dtype=_dtype(draw)))


@samples("np.frombuffer")
def frombuffer(draw: Draw) -> Call:
    return call(bytes(16 * draw.size()), **draw.some(dtype=_dtype(draw)))


_PARAMETERS = {
    name: len(parameters.split())
    for table in random.DISTRIBUTIONS.values()
    for names, parameters in table.items()
    for name in names.split()
}


def _parameters(draw: Draw, name: str, shape: Sequence[int]) -> list[Any]:
    values = {"binomial": [4, 0.5], "geometric": [0.5]}.get(name, [1, 2, 3][: _PARAMETERS[name]])
    if values and draw.chance(0.3):
        kind = "int64" if isinstance(values[0], int) else "float64"
        return [draw.array(draw.broadcastable(shape), kind, data=(values[0],)), *values[1:]]
    return list(values)


@samples(" ".join(f"np.random.{name}" for name in _PARAMETERS))
def distribution(draw: Draw) -> Call:
    shape = draw.shape()
    parameters = _parameters(draw, draw.op, shape)
    return call(*parameters, shape) if draw.chance() else call(*parameters, **draw.some(size=shape))


@samples("np.random.rand np.random.randn")
def rand(draw: Draw) -> Call:
    return call(*draw.shape())


@samples("np.random.choice np.random.permutation")
def choice(draw: Draw) -> Call:
    pool = draw.one_of(draw.size(), _array_like(draw, draw.shape(1, 1)))
    return call(pool, **(draw.some(size=_shape(draw)) if draw.op == "choice" else {}))


@samples("np.random.dirichlet np.random.multivariate_normal")
def random_vectors(draw: Draw) -> Call:
    width = draw.size()
    covariance = [draw.array((width, width), fill="spd")] * (draw.op != "dirichlet")
    return call(draw.array([width], between=(1, 4)), *covariance, **draw.some(size=_shape(draw)))


@programs("numpy.random.Generator numpy.random.RandomState")
def generator(draw: Draw) -> Call:
    is_modern = draw.op == "Generator"
    own = ["integers(5, size=s)", "random(s, np.float32)"] if is_modern else ["randn(*s)"]
    method = draw.one_of(
        *own,
        "normal(0, 1, s)",
        "uniform(size=s)",
        "choice(7, s)",
        "permutation(6)",
        "beta(1, 2, s)",
    )
    maker = "default_rng" if is_modern else "RandomState"
    return program(f"np.random.{maker}(0).{method}", s=draw.shape(1))


@programs("numpy.generic")
def cast(draw: Draw) -> Call:
    name = draw.choice(list(dtypes.SCALAR_TYPES))
    return program(f"np.{name}(x)", x=_array_like(draw))


@samples(_named(_ufuncs(ufuncs.BINARY), "ndarray.__pow__ np.isclose"))
def binary(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    other = draw.one_of(2, 0.5, 1j, True) if draw.chance(0.3) else None
    operands = [_array(draw, shape), other or _array_like(draw, draw.broadcastable(shape))]
    return call(*(operands if draw.chance() else operands[::-1]))


@samples(" ".join(f"ndarray.__i{name}__" for name in ufuncs.IN_PLACE.split()))
def in_place(draw: Draw) -> Call:
    kind = "float32" if draw.op == "itruediv" else "int64"
    shape = (draw.size(),) * 2
    return call(draw.array(shape, kind), draw.array(shape, ("int32", "uint8"), between=(1, 3)))


@samples(_named("clip np.where"))
def ternary(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    others = [draw.one_of(draw.number(), _array(draw, draw.broadcastable(shape))) for _ in "xy"]
    return call(_first(draw, shape), *others)


@samples("np.interp")
def interp(draw: Draw) -> Call:
    return call(draw.array(), [0, 1, 2], _array_like(draw, [3]))


@samples(_named(reductions.ACCUMULATING, reductions.SELECTING, "np.linalg.norm"))
def reduction(draw: Draw) -> Call:
    shape = draw.shape(1, 3)
    if not draw.is_method and draw.chance(0.15):
        return call(shape)
    axis = draw.one_of(draw.dim(len(shape)), draw.dim(len(shape)), draw.dims(len(shape)), None, ())
    typed = draw.some(dtype=_dtype(draw)) if draw.chance(0.2) else {}
    return call(_first(draw, shape), **draw.some(axis=axis, keepdims=draw.chance()), **typed)


@samples("np.percentile np.quantile")
def percentile(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    return call(array, draw.one_of(1, 0.5), **draw.some(axis=draw.dim(array.ndim), keepdims=True))


@samples(_named("cumsum cumprod argsort np.sort np.diff np.flip"))
def along_axis(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    return call(array, axis=draw.one_of(draw.dim(array.ndim), -1, None))


@samples("np.bincount")
def bincount(draw: Draw) -> Call:
    return call(draw.array(draw.shape(1, 1), "int64", between=(0, 5)))


@samples(_named("reshape"))
def reshape(draw: Draw) -> Call:
    shape = draw.shape(0, 4)
    cut = draw.integer(0, len(shape))
    sizes = draw.one_of([math.prod(shape[:cut]), *shape[cut:]], [*shape[::-1], 1])
    if draw.chance():
        sizes[draw.dim(len(sizes))] = -1
    order = draw.some(order="F") if draw.chance(0.2) else {}
    return call(_first(draw, shape), *_spread(draw, sizes), **order)


@samples(_named("resize"))
def resize(draw: Draw) -> Call:
    shape = draw.shape(1, 3)
    return call(draw.array(shape, contiguous=True), *_spread(draw, shape[::-1]))


@samples(_named("transpose"))
def transpose(draw: Draw) -> Call:
    array = _array(draw)
    return call(array, *_spread(draw, draw.permutation(array.ndim)))


@samples(_named("swapaxes np.moveaxis"))
def two_axes(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    return call(array, draw.dim(array.ndim), draw.dim(array.ndim))


@samples("np.expand_dims")
def expand_dims(draw: Draw) -> Call:
    array = _array(draw)
    return call(array, draw.one_of(draw.dim(array.ndim + 1), draw.dims(array.ndim + 2, 2)))


@samples(_named("squeeze"))
def squeeze(draw: Draw) -> Call:
    front = draw.shape(0, 2)
    return call(
        _array(draw, (*front, 1, *draw.shape(0, 1))), draw.one_of(len(front), (len(front),))
    )


@samples("np.broadcast_to")
def broadcast_to(draw: Draw) -> Call:
    shape = draw.shape()
    return call(_array_like(draw, draw.broadcastable(shape)), shape)


@samples(_named("repeat np.roll np.delete"))
def count_and_axis(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    count = draw.one_of(draw.size(0, 3), [1])
    return call(array, count, **draw.some(axis=draw.dim(array.ndim)))


@samples("np.diag")
def diag(draw: Draw) -> Call:
    return call(_array_like(draw, draw.shape(1, 2)), draw.integer(-2, 2))


@samples("np.tile")
def tile(draw: Draw) -> Call:
    return call(_array_like(draw), draw.one_of(draw.size(), draw.shape(1, 3)))


@samples("np.pad")
def pad(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    rows = [draw.sizes(draw.integer(1, 2), 0) for _ in array.shape]
    return call(array, draw.one_of(rows, rows, rows[0], rows[:1], draw.size()))


@samples("np.stack np.hstack np.vstack np.dstack np.column_stack np.concatenate")
def join(draw: Draw) -> Call:
    shape = draw.shape(1, 3)
    arrays = [_array_like(draw, shape) for _ in range(draw.integer(1, 3))]
    axis = draw.one_of(draw.dim(len(shape)), draw.dim(len(shape) + 1), None)
    return call(arrays, **(draw.some(axis=axis) if draw.op in ("stack", "concatenate") else {}))


@samples("np.concatenate np.append")
def append(draw: Draw) -> Call:
    rest = draw.shape(0, 2)
    arrays = [_array_like(draw, (size, *rest)) for size in draw.sizes(2)]
    return call(*(arrays if draw.op == "append" else [arrays]), **draw.some(axis=0))


@samples("np.split np.array_split")
def split(draw: Draw) -> Call:
    array = _array(draw, min_rank=1)
    return call(array, draw.one_of(draw.size(1, 3), draw.sizes(2)), draw.dim(array.ndim))


@samples(_named("dot np.matmul ndarray.__matmul__ np.outer"))
def product(draw: Draw) -> Call:
    inner, batch = draw.size(), draw.shape(0, 1)
    right = (inner,) if draw.chance(0.3) else (*batch, inner, draw.size())
    return call(_first(draw, (*draw.shape(0, 2), inner)), _array_like(draw, right))


@samples("np.einsum")
def einsum(draw: Draw) -> Call:
    rows, inner, columns = draw.sizes(3)
    equation = draw.one_of("ij,jk->ik", "ij,jk", "ij,jk->", "...j,jk->k...")
    return call(equation, _array(draw, (rows, inner)), _array(draw, (inner, columns)))


@samples("np.linalg.inv np.linalg.cholesky")
def square_matrix(draw: Draw) -> Call:
    return call(draw.array((*draw.shape(0, 1), *draw.sizes(1) * 2), NUMPY_DTYPES, fill="spd"))


def _index_item(draw: Draw, size: int, shared: Sequence[int]) -> Any:
    start, stop = (draw.one_of(None, None, draw.integer(-6, 6)) for _ in range(2))
    return draw.one_of(
        *[slice(start, stop, draw.one_of(None, 2, -1, -2))] * 3,
        *[slice(None), draw.integer(-size, size - 1)] * 2,
        draw.array(draw.broadcastable(shared), ("int64", "uint8"), between=(0, size)),
        draw.one_of([0] * shared[-1], draw.array([size], "bool")),
    )


@samples("ndarray.__getitem__ ndarray.__setitem__")
def index(draw: Draw) -> Call:
    array, shared = _array(draw, draw.shape(1, 4)), draw.shape(1, 2)
    items = [_index_item(draw, size, shared) for size in array.shape]
    cut = draw.integer(0, array.ndim)
    items = draw.one_of(items, items[:cut], [..., *items[cut:]], [*items[:cut], None, *items[cut:]])
    chosen = items[0] if len(items) == 1 and draw.chance() else tuple(items)
    return call(array, chosen, *[1] * (draw.op == "setitem"))


@samples("ndarray.__getitem__")
def index_as_for_tensors(draw: Draw) -> Call:
    array = _array(draw)
    return call(array, subscript(draw, array.shape, is_numpy=True))


@samples(" ".join(f"np.fft.{name}" for name in fourier.TRANSFORMS))
def transform(draw: Draw) -> Call:
    array = _array(draw, draw.shape(1, 3, low=2))
    return call(array, **draw.some(n=draw.size(2), axis=draw.dim(array.ndim)))


@samples(" ".join(f"np.fft.{name}{axes}" for name in fourier.TRANSFORMS for axes in "2n"))
def transform_along_several(draw: Draw) -> Call:
    array = _array(draw, draw.shape(2, 3, low=2))
    if draw.chance():
        return call(array)
    return call(array, axes=draw.dims(array.ndim, 2), **draw.some(s=draw.sizes(2, low=2)))


@samples("np.fft.fftshift np.fft.ifftshift")
def fftshift(draw: Draw) -> Call:
    return call(_array(draw, min_rank=1), **draw.some(axes=0))


@samples("np.fft.fftfreq np.fft.rfftfreq")
def fftfreq(draw: Draw) -> Call:
    return call(draw.size(), **draw.some(d=0.5))


@samples("np.rollaxis")
def rollaxis(draw: Draw) -> Call:
    return call(_array(draw, min_rank=1), draw.integer(-2, 2), draw.integer(-2, 3))


@samples("np.rot90")
def rot90(draw: Draw) -> Call:
    return call(_array(draw, min_rank=2), draw.integer(-2, 3), **draw.some(axes=(-1, 0)))


@samples("np.take ndarray.take")
def take(draw: Draw) -> Call:
    return call(_array(draw), draw.one_of(0, [0, 0], [[0], [0]]), **draw.some(axis=-1))


@samples("np.take_along_axis")
def take_along_axis(draw: Draw) -> Call:
    indices = draw.array((draw.one_of(1, 2), draw.size()), "int64", between=(0, 1))
    return call(_array(draw, (draw.one_of(1, 2), 3)), indices, 1)


@samples("np.insert")
def insert(draw: Draw) -> Call:
    return call(_array(draw), draw.one_of(0, [0, 0]), draw.one_of(1, [1, 2]), **draw.some(axis=0))


@samples("np.setdiff1d np.intersect1d np.union1d np.isin")
def two_sets(draw: Draw) -> Call:
    return call(_array_like(draw), _array_like(draw))


@samples("np.digitize np.searchsorted ndarray.searchsorted")
def among_edges(draw: Draw) -> Call:
    operands = draw.array((1,), "float64"), _array(draw)
    return call(*operands[:: -1 if draw.op == "digitize" else 1])


@samples("np.random.multinomial")
def multinomial(draw: Draw) -> Call:
    return call(3, [0.25] * draw.integer(1, 4), **draw.some(size=_shape(draw)))


@samples("np.linalg.qr")
def qr(draw: Draw) -> Call:
    return call(_array(draw, draw.sizes(2)))
