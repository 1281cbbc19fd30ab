"""Verify what the rules say about devices and gradients, with each operand placed by chance."""

from __future__ import annotations

import contextlib
import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from shapecheck.executor.calls import Call, Operand
from shapecheck.executor.disguise import Disguise
from shapecheck.executor.draw import Draw
from shapecheck.executor.real import function_named
from shapecheck.rules.apply import Outcome, apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.devices import CUDA, DEFAULT_CPU
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.tensor import Tensor

# A build without CUDA cannot index or move fake CUDA tensors. It can on this device.
FAKE_DEVICE = "lazy"

# Fake tensors let these mixtures pass, and the kernels for a GPU do not.
LENIENT_WHEN_FAKE = re.compile(r"__getitem__|\.conv")


def placement_problem(name: str, call: Call, draw: Draw, device: str) -> str | None:
    """For a call that works on the CPU. With `device` "cpu", fake tensors stand in for a GPU."""
    count = len(call.operands())
    if call.source is not None or name == "Tensor.cuda" or not _is_torchs(name, call):
        return None
    logging.getLogger("torch._subclasses.fake_tensor").disabled = True
    try:
        with warnings.catch_warnings(action="ignore"):
            return _of_gradients(name, call, [draw.chance() for _ in range(count)]) or _of_devices(
                name, call, [draw.chance(0.6) for _ in range(count)], device
            )
    finally:
        torch.set_default_dtype(torch.float32)


def _is_torchs(name: str, call: Call) -> bool:
    has_arrays = any(operand.is_numpy for operand in call.operands())
    return name.startswith(("torch.", "Tensor.", "einops.")) and not has_arrays


def _of_gradients(name: str, call: Call, wanted: list[bool]) -> str | None:
    wanted = [w and "float" in o.dtype for w, o in zip(wanted, call.operands(), strict=True)]
    outcome = _claimed(name, call, "requires_grad", wanted)
    if outcome is None or not any(t.requires_grad for t in _tensors(outcome.result)):
        return None
    flags = iter(wanted)
    real = _mapped(call, lambda operand: operand.build().requires_grad_(next(flags)))
    try:
        result = function_named(name)(*real.args, **real.kwargs)
    except Exception:
        return None
    for claim, truth in _pairs(outcome.result, result):
        if claim.requires_grad and not truth.requires_grad:
            return f"wrong gradient: the result needs none, with operands that need {wanted}"
    return None


def _of_devices(name: str, call: Call, off_cpu: list[bool], device: str) -> str | None:
    outcome = _claimed(name, call, "device", [CUDA if off else DEFAULT_CPU for off in off_cpu])
    if outcome is None:
        return None
    is_fake = device == "cpu"
    places = [(FAKE_DEVICE if is_fake else device) if off else "cpu" for off in off_cpu]
    remaining = iter(places)

    def build(operand: Operand) -> Any:
        if not is_fake:
            return operand.build(next(remaining))
        dtype, strides = getattr(torch, operand.dtype), operand.strides(operand.shape)
        return torch.empty_strided(operand.shape, strides, dtype=dtype, device=next(remaining))

    try:
        with FakeTensorMode() if is_fake else contextlib.nullcontext():
            real = _mapped(call, build)
            result = function_named(name)(*real.args, **real.kwargs)
    except Exception:
        return None  # it is refused, or needs values that a fake tensor does not have
    if outcome.misplaced is not None and not (is_fake and LENIENT_WHEN_FAKE.search(name)):
        return f"false alarm on devices: torch takes operands on {places}"
    for claim, truth in _pairs(outcome.result, result):
        if claim.device.kind and (claim.device.kind == "cpu") != (truth.device.type == "cpu"):
            return f"wrong device: the result is on {truth.device}, with operands on {places}"
    return None


def _claimed(name: str, call: Call, field: str, values: list[Any]) -> Outcome | None:
    with using(Scope()):
        abstract = Disguise().arguments(call, [None] * len(call.leaves()))
        tensors = [leaf for leaf in abstract.leaves() if isinstance(leaf, Tensor)]
        for tensor, value in zip(tensors, values, strict=True):
            setattr(tensor, field, value)
        try:
            return apply_rules(all_rules()[name], abstract.args, abstract.kwargs)
        except ViolationError:
            return None


def _mapped(call: Call, build: Any) -> Call:
    return call.mapped(lambda leaf: build(leaf) if isinstance(leaf, Operand) else leaf)


def _tensors(result: object) -> list[Tensor]:
    parts = result if isinstance(result, tuple | list) else [result]
    return [part for part in parts if isinstance(part, Tensor)]


def _pairs(claimed: object, real: object) -> Iterator[tuple[Tensor, torch.Tensor]]:
    claims = claimed if isinstance(claimed, tuple | list) else [claimed]
    truths = real if isinstance(real, tuple | list) else [real]
    for claim, truth in zip(claims, truths, strict=False):
        if isinstance(claim, Tensor) and isinstance(truth, torch.Tensor):
            yield claim, truth
