"""Conversions between dtypes, devices and memory formats, and questions about dtypes."""

from __future__ import annotations

from typing import Any

import torch

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import COMPLEX, DTYPES, FLOATS, INTEGERS, Draw
from shapecheck.executor.samples.elementwise import fill_value
from shapecheck.rules.conversions import CASTS


def some_format(draw: Draw) -> dict[str, Any]:
    formats = ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d")
    return {"memory_format": getattr(torch, draw.choice(formats))} if draw.chance(0.4) else {}


@samples("Tensor.to")
def to(draw: Draw) -> Call:
    tensor, dtype = draw.tensor(draw.shape(0, 5), DTYPES), draw.torch_dtype()
    device = draw.one_of("cpu", torch.device("cpu"))
    options = some_format(draw) | (draw.some(copy=True, non_blocking=True) if draw.chance() else {})
    if draw.chance(0.3):
        return call(tensor, **draw.some(device=device, dtype=dtype), **options)
    other = draw.tensor(None, DTYPES)
    return call(tensor, *draw.one_of((dtype,), (device,), (device, dtype), (other,)), **options)


@samples("Tensor.type")
def to_type(draw: Draw) -> Call:
    target = draw.one_of(draw.torch_dtype(), "torch.FloatTensor", "torch.LongTensor")
    return call(draw.tensor(None, DTYPES), target)


@samples("Tensor.type_as")
def type_as(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), draw.tensor(None, DTYPES))


@samples(" ".join(f"Tensor.{name}" for name in f"{CASTS} byte char cpu cuda clone".split()))
@samples("torch.clone")
def with_format(draw: Draw) -> Call:
    return call(draw.tensor(draw.shape(0, 5), DTYPES), **some_format(draw))


@samples("detach zero_ Tensor.share_memory_ Tensor.pin_memory")
def alone(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES))


@samples("Tensor.requires_grad_")
def requires_grad_(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), *draw.one_of((), (True,), (False,)))


@samples("Tensor.copy_")
def copy_(draw: Draw) -> Call:
    target = draw.tensor(None, DTYPES)
    return call(target, draw.tensor(draw.broadcastable(target.shape), DTYPES))


@samples("fill_ torch.fill")
def fill(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), fill_value(draw))


@samples("torch.result_type")
def result_type(draw: Draw) -> Call:
    other = draw.one_of(draw.tensor(draw.shape(0, 1), DTYPES), draw.number(), True, 1j)
    return call(draw.tensor(draw.shape(0, 1), DTYPES), other)


@samples("torch.promote_types")
def promote_types(draw: Draw) -> Call:
    return call(draw.torch_dtype(), draw.torch_dtype())


@samples("torch.get_default_dtype")
def get_default_dtype(draw: Draw) -> Call:
    return call()


@samples("torch.set_default_dtype")
def set_default_dtype(draw: Draw) -> Call:
    return call(draw.torch_dtype(FLOATS))


@samples("torch.set_default_tensor_type")
def set_default_tensor_type(draw: Draw) -> Call:
    return call(draw.one_of("torch.FloatTensor", "torch.DoubleTensor"))


@samples("torch.finfo torch.iinfo")
def limits(draw: Draw) -> Call:
    return call(draw.torch_dtype((*FLOATS, *INTEGERS, *COMPLEX, "bool")))
