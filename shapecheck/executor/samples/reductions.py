"""Reductions, scans, sorting and counting."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, FLOATS, INTEGERS, REALS, WIDE_FLOATS, Draw
from shapecheck.executor.samples.creation import some_dtype

MOSTLY_FLOATS = (*FLOATS, *FLOATS, "int64", "bool", "complex64")


def some_axes(draw: Draw, tensor: Operand) -> Any:
    several = draw.dims(tensor.ndim)
    return draw.one_of(several[0], several[0], several, list(several), draw.one_of(None, ()))


def some_keepdim(draw: Draw) -> dict[str, Any]:
    return draw.some(keepdim=draw.chance(0.7))


@samples(
    "sum nansum prod mean nanmean std var torch.std_mean torch.var_mean all any count_nonzero norm"
    " amax amin aminmax argmax argmin max min median nanmedian mode hash_tensor msort argwhere"
)
def of_all(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES))


@samples("sum nansum mean nanmean")
def with_dtype(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    return call(tensor, some_axes(draw, tensor), **some_keepdim(draw), **some_dtype(draw))


@samples("all any amax amin logsumexp torch.special.logsumexp hash_tensor")
def along_axes(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    return call(tensor, some_axes(draw, tensor), **some_keepdim(draw))


@samples("count_nonzero")
def count_nonzero(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    return call(tensor, some_axes(draw, tensor))


@samples("prod aminmax argmax argmin max min median nanmedian mode")
def along_one_axis(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    dim = draw.one_of(None, *[draw.dim(tensor.ndim)] * 7)
    if draw.chance():
        return call(tensor, dim, *draw.one_of((), (True,), (False,)))
    return call(tensor, **{draw.one_of("dim", "axis"): dim}, **some_keepdim(draw))


@samples("std var torch.std_mean torch.var_mean")
def spread(draw: Draw) -> Call:
    tensor = draw.tensor(None, MOSTLY_FLOATS)
    axes, flag = some_axes(draw, tensor), draw.chance()
    if draw.chance(0.4):
        return call(tensor, *draw.one_of((flag,), (axes, flag), (axes, flag, draw.chance())))
    options = draw.some(correction=0) if draw.chance() else {"unbiased": flag}
    return call(tensor, dim=axes, **options, **some_keepdim(draw))


@samples("norm")
def norm(draw: Draw) -> Call:
    tensor = draw.tensor(None, MOSTLY_FLOATS)
    order = draw.one_of(1, 2, 2, 0.5, float("inf"), "fro", "nuc", None)
    options = draw.some(p=order, dim=some_axes(draw, tensor)) | some_keepdim(draw)
    return call(tensor, **options, **(some_dtype(draw, WIDE_FLOATS) if draw.chance(0.3) else {}))


@samples("kthvalue topk")
def with_k(draw: Draw) -> Call:
    tensor = draw.tensor(None, REALS)
    dim = draw.dim(tensor.ndim)
    options = some_keepdim(draw) if draw.op == "kthvalue" else draw.some(largest=False)
    return call(tensor, draw.size(1, (tensor.shape or (1,))[dim]), dim, **options)


@samples("quantile nanquantile")
def quantile(draw: Draw) -> Call:
    tensor = draw.tensor(None, WIDE_FLOATS)
    q = draw.one_of(0.5, 0.5, 1.5, *[draw.probability(draw.shape(0, 1), tensor.dtype)] * 3)
    options = draw.some(dim=draw.dim(tensor.ndim), interpolation=draw.one_of("lower", "cubic"))
    return call(tensor, q, **options, **some_keepdim(draw))


@samples(
    "cumsum cumprod softmax log_softmax torch.special.softmax torch.special.log_softmax"
    " F.softmax F.log_softmax F.softmin"
)
def scan_with_dtype(draw: Draw) -> Call:
    tensor = draw.tensor(None, REALS if draw.op.startswith("cum") else MOSTLY_FLOATS)
    axis = {} if "functional" in draw.name and draw.chance(0.2) else {"dim": draw.dim(tensor.ndim)}
    return call(tensor, **axis, **(some_dtype(draw, REALS) if draw.chance(0.4) else {}))


@samples("cummax cummin logcumsumexp sort argsort")
def scan(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    options = draw.some(descending=True, stable=True) if "sort" in draw.op else {}
    return call(tensor, dim=draw.dim(tensor.ndim), **options)


@samples("torch.searchsorted")
def searchsorted(draw: Draw) -> Call:
    sequence = draw.tensor(draw.shape(1, 3), REALS, fill="sorted")
    shape = draw.shape() if sequence.ndim == 1 else (*sequence.shape[:-1], draw.size())
    options = draw.some(out_int32=True, side=draw.one_of("left", "right", "right", "up"))
    if draw.chance(0.3):
        options["sorter"] = draw.index(sequence.shape, 1)
    return call(sequence, 2 if draw.chance(0.15) else draw.tensor(shape, REALS), **options)


@samples("torch.bucketize")
def bucketize(draw: Draw) -> Call:
    values = 2 if draw.chance(0.15) else draw.tensor(None, REALS)
    boundaries = draw.tensor(draw.sizes(1), REALS, fill="sorted")
    return call(values, boundaries, **draw.some(out_int32=True, right=True))


@samples("nonzero")
def nonzero(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), **draw.some(as_tuple=draw.chance(0.8)))


@samples("nonzero_static")
def nonzero_static(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), size=draw.size(0), **draw.some(fill_value=0))


@samples("unique unique_consecutive")
def unique(draw: Draw) -> Call:
    tensor = draw.tensor(None, REALS)
    options = draw.some(return_inverse=True, return_counts=True, dim=draw.dim(tensor.ndim))
    return call(tensor, **options)


@samples("bincount")
def bincount(draw: Draw) -> Call:
    shape = draw.sizes(1)
    options = draw.some(weights=draw.tensor(shape, REALS), minlength=draw.size(0, 9))
    return call(draw.index(shape, 6, INTEGERS), **options)


@samples("histc")
def histc(draw: Draw) -> Call:
    return call(draw.tensor(None, WIDE_FLOATS), **draw.some(bins=draw.size(), max=4))


@samples("histogram")
def histogram(draw: Draw) -> Call:
    tensor = draw.tensor(None, WIDE_FLOATS)
    edges = draw.tensor((draw.size(2),), tensor.dtype, fill="sorted")
    weight = draw.tensor(tensor.shape, tensor.dtype)
    return call(tensor, **draw.some(bins=draw.one_of(draw.size(), edges), weight=weight))


@samples("torch.histogramdd")
def histogramdd(draw: Draw) -> Call:
    batch, width, dtype = draw.shape(1, 2), draw.size(1, 3), draw.dtype(WIDE_FLOATS)
    edges = [draw.tensor((draw.size(2),), dtype, fill="sorted") for _ in range(width)]
    bins = draw.one_of(draw.size(), list(draw.sizes(width)), edges)
    weight = draw.some(weight=draw.tensor(batch, dtype))
    return call(draw.tensor((*batch, width), dtype), bins, **weight)
