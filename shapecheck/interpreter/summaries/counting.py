"""A model's layers with their counts, as they are at one moment."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from shapecheck.certainty.causes import Loss
from shapecheck.findings.summary import Layer
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.summaries.contents import Contents, walk
from shapecheck.interpreter.summaries.parameters import Parameters
from shapecheck.interpreter.values import Instance, Value
from shapecheck.interpreter.verdicts.losses import first_among
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.tensor import Tensor


class _Weight(NamedTuple):
    elements: int | None
    trainable: int | None
    size: int | None


_UNKNOWN = _Weight(None, None, None)


@dataclass
class Census:
    layers: dict[Value, Layer]  # by the object, in the order of `named_modules()`
    known_parameters: int
    size: int | None
    loss: Loss | None  # why a count is not known


def census_of(frame: Frame, model: Instance, parameters: Parameters) -> Census:
    found = list(walk(frame, model, parameters, set()))
    contents = {layer: held for _, layer, held in found}
    weights: dict[object, _Weight] = {}
    holders: dict[object, str] = {}
    shares: dict[Value, str] = {}
    loss = None
    for path, layer, held in found:
        if not held.is_whole:
            weights[layer], loss = _UNKNOWN, loss or held.loss
        for tensor in held.parameters.values():
            now = frame.run.current(tensor)
            weights[tensor] = _weight(now, parameters.trains(tensor))
            loss = loss or (first_among([now, *now.dims]) if not weights[tensor].elements else None)
            if holders.setdefault(tensor, ".".join(path)) != ".".join(path):
                shares[layer] = holders[tensor]
    layers, unsure = {}, {layer for held in contents.values() for layer in held.unsure}
    for path, layer, _ in found:
        own = [weights[key] for key in _held_below(layer, contents)]
        layers[layer] = Layer(
            name=".".join(path),
            type=None if layer in unsure else _type_of(layer, own),
            depth=len(path),
            parameters=_total(weight.elements for weight in own),
            trainable=_total(weight.trainable for weight in own),
            shares=shares.get(layer),
        )
    known = sum(weight.elements or 0 for weight in weights.values())
    return Census(layers, known, _total(weight.size for weight in weights.values()), loss)


def _type_of(layer: Value, weights: list[_Weight]) -> str | None:
    """One of torch's lazy layers becomes an ordinary one when it learns its sizes."""
    if type(layer) is not Instance:
        return None
    cls = layer.cls
    is_modelled = cls.module is not None and cls.module.source.is_prelude
    is_sized = all(weight.elements is not None for weight in weights)
    return cls.name.removeprefix("Lazy") if is_modelled and is_sized else cls.name


def _held_below(layer: Value, contents: dict[Value, Contents]) -> set[object]:
    """The distinct parameters, and each layer that may have more."""
    held: set[object] = set()
    pending, seen = [layer], {layer}
    while pending:
        current = pending.pop()
        own = contents.get(current)
        if own is not None:
            held.update(own.parameters.values(), () if own.is_whole else [current])
            pending += (inner for inner in own.layers.values() if inner not in seen)
            seen.update(own.layers.values())
    return held


def _weight(tensor: Tensor, trains: bool | None) -> _Weight:
    sizes = [None] if tensor.rank is None else list(map(resolve, tensor.shape))
    known = [size for size in sizes if isinstance(size, int)]
    if len(known) < len(sizes):
        return _Weight(None, 0 if trains is False else None, None)
    count, bits = prod(known), tensor.dtype.bits
    trainable = None if trains is None else count * trains
    return _Weight(count, trainable, None if bits is None else count * bits // 8)


def _total(counts: Iterable[int | None]) -> int | None:
    listed = list(counts)
    return None if None in listed else sum(filter(None, listed))
