"""Constructors and random sampling."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, FLOATS, NUMPY_DTYPES, REALS, WIDE_FLOATS, Draw
from shapecheck.executor.samples.conversions import some_format
from shapecheck.executor.samples.elementwise import operands
from shapecheck.rules.creation.arguments import LEGACY_TYPES
from shapecheck.rules.creation.ranges import SIGNAL_WINDOWS


def some_dtype(draw: Draw, among: Sequence[str] = DTYPES) -> dict[str, Any]:
    return draw.some(dtype=float if draw.chance(0.1) else draw.torch_dtype(among))


def receiver(draw: Draw) -> list[Any]:
    return [draw.tensor(None, DTYPES)] if draw.is_method else []


def scalar(draw: Draw) -> Any:
    return draw.one_of(draw.number(), draw.number(), True, draw.positive((), REALS))


@samples(
    "torch.zeros torch.ones torch.empty torch.rand torch.randn"
    " Tensor.new_zeros Tensor.new_ones Tensor.new_empty"
)
def of_shape(draw: Draw) -> Call:
    shape = draw.shape(low=0)
    options = some_dtype(draw) | (some_format(draw) if draw.op == "empty" else {})
    if draw.chance(0.15):
        return call(*receiver(draw), size=shape, **options)
    sizes = draw.one_of(shape, (shape,), (list(shape),), (torch.Size(shape),))
    return call(*receiver(draw), *sizes, **options, **draw.some(requires_grad=draw.chance(0.3)))


@samples("torch.full Tensor.new_full")
def full(draw: Draw) -> Call:
    return call(*receiver(draw), draw.shape(), scalar(draw), **some_dtype(draw))


@samples("torch.scalar_tensor")
def scalar_tensor(draw: Draw) -> Call:
    return call(scalar(draw), **some_dtype(draw))


@samples("torch.eye")
def eye(draw: Draw) -> Call:
    return call(*draw.shape(1, 2), **some_dtype(draw))


@samples("torch.empty_strided Tensor.new_empty_strided")
def empty_strided(draw: Draw) -> Call:
    shape = draw.shape()
    strides = draw.sizes(len(shape) + draw.chance(0.1), low=0)
    return call(*receiver(draw), shape, strides, **some_dtype(draw))


@samples("torch.empty_permuted")
def empty_permuted(draw: Draw) -> Call:
    shape = draw.shape()
    return call(shape, draw.permutation(len(shape)), **some_dtype(draw))


@samples(
    "torch.zeros_like torch.ones_like torch.empty_like torch.rand_like torch.randn_like"
    " torch.full_like torch.randint_like"
)
def like(draw: Draw) -> Call:
    extra = {"full_like": (scalar(draw),), "randint_like": draw.one_of((2,), (0, 2))}
    tensor = draw.tensor(draw.shape(0, 5), DTYPES)
    return call(tensor, *extra.get(draw.op, ()), **some_dtype(draw), **some_format(draw))


def nested(draw: Draw, shape: Sequence[int], elements: Sequence[Any]) -> Any:
    if not shape:
        return draw.choice(elements)
    if len(shape) == 1 and draw.chance(0.1):
        return draw.one_of(range(shape[0]), draw.array(shape, NUMPY_DTYPES))
    count = shape[0] + draw.chance(0.05)
    return draw.one_of(list, list, tuple)(nested(draw, shape[1:], elements) for _ in range(count))


def data(draw: Draw) -> Any:
    if draw.chance(0.3):
        return draw.one_of(draw.tensor(None, DTYPES), draw.array(None, NUMPY_DTYPES))
    single = draw.positive(draw.one_of((), (1,)), DTYPES)
    elements = draw.one_of((0, 1, 7), (0, 1, 7), (1, 2.5), (True, False), (True, 2), (1, single))
    return nested(draw, draw.sizes(draw.integer(0, 3), low=not draw.chance(0.1), high=3), elements)


@samples("torch.tensor torch.as_tensor torch.asarray Tensor.new_tensor")
def from_data(draw: Draw) -> Call:
    return call(*receiver(draw), data(draw), **some_dtype(draw))


@samples(" ".join(["torch.Tensor", "Tensor.new", *LEGACY_TYPES]))
def from_sizes_or_data(draw: Draw) -> Call:
    shape = draw.shape()
    return call(*receiver(draw), *draw.one_of(shape, (torch.Size(shape),), (data(draw),)))


@samples("torch.arange torch.range")
def arange(draw: Draw) -> Call:
    start = draw.one_of(0, 0, 1, -3, 2.0, 0.5)
    step = draw.one_of(1, 2, 3, -1, -2, 0.1, 0.5, 2.0)
    end = start + draw.one_of(draw.integer(0, 9), 0.3) * (1 if step > 0 else -1)
    forms = [(start, end, step), (start, end, step), (start, end), (end,)]
    if draw.op == "range":  # a fractional step with an integer dtype crashes torch
        return call(*draw.choice(forms[:3]), **some_dtype(draw, WIDE_FLOATS))
    return call(*draw.choice(forms), **some_dtype(draw, REALS))


@samples("torch.linspace torch.logspace")
def linspace(draw: Draw) -> Call:
    end = draw.one_of(scalar(draw), scalar(draw), 1j)
    return call(scalar(draw), end, draw.size(0), **some_dtype(draw, REALS))


@samples(
    "torch.bartlett_window torch.blackman_window torch.hamming_window torch.hann_window"
    " torch.kaiser_window"
)
def window(draw: Draw) -> Call:
    return call(draw.size(0, 9), **draw.some(periodic=draw.chance()), **some_dtype(draw, REALS))


@samples(" ".join(f"torch.signal.windows.{name}" for name in SIGNAL_WINDOWS.split()))
def signal_window(draw: Draw) -> Call:
    options = {"a": [0.5, 0.5]} if draw.op == "general_cosine" else draw.some(sym=draw.chance())
    return call(draw.size(0, 9), **options, **some_dtype(draw, WIDE_FLOATS))


@samples("torch.tril_indices torch.triu_indices")
def triangle_indices(draw: Draw) -> Call:
    offset = draw.some(offset=draw.one_of(0, 1, -1, draw.integer(-6, 6)))
    return call(*draw.sizes(2, low=0), **offset, **some_dtype(draw, ("int32", "int64")))


@samples("torch.randint")
def randint(draw: Draw) -> Call:
    bounds, shape = draw.one_of((2,), (1, 5)), draw.shape()
    if draw.chance(0.2):
        return call(**draw.some(low=1), high=4, size=shape)
    return call(*bounds, shape, **some_dtype(draw)) if draw.chance() else call(*bounds, size=shape)


@samples("torch.randperm")
def randperm(draw: Draw) -> Call:
    return call(draw.size(0), **some_dtype(draw, REALS))


@samples("torch.normal")
def normal(draw: Draw) -> Call:
    mean, std = operands(draw, 2, FLOATS)
    return call(*draw.one_of((mean, std), (mean, 1.0), (0.0, std), (0.0, 1.0, draw.shape())))


@samples("bernoulli torch.poisson")
def from_probabilities(draw: Draw) -> Call:
    return call(draw.probability(None, FLOATS))


@samples("torch.binomial")
def binomial(draw: Draw) -> Call:
    count = draw.positive(None, WIDE_FLOATS)
    return call(count, draw.probability(draw.broadcastable(count.shape), count.dtype))


@samples("multinomial")
def multinomial(draw: Draw) -> Call:
    weights = draw.positive(draw.shape(1, 2), FLOATS)
    return call(weights, draw.size(1, weights.shape[-1]), **draw.some(replacement=draw.chance()))


@samples(
    "Tensor.cauchy_ Tensor.exponential_ Tensor.log_normal_ Tensor.normal_ Tensor.uniform_"
    " Tensor.geometric_ Tensor.random_"
)
def draw_in_place(draw: Draw) -> Call:
    parameters = {"geometric": (0.5,), "random": draw.one_of((), (2,)), "normal": (0.0, 0.02)}
    return call(draw.tensor(None, REALS), *parameters.get(draw.op, ()))


@samples("Tensor.bernoulli_")
def bernoulli_(draw: Draw) -> Call:
    tensor = draw.tensor(None, DTYPES)
    return call(tensor, draw.one_of(0.3, draw.probability(draw.broadcastable(tensor.shape))))
