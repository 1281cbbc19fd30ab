"""The shapes of what a layer returned."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.findings.summary import Output
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models.layers import is_layer
from shapecheck.interpreter.state.recording import describe
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    DictValue,
    Instance,
    ListValue,
    Value,
    is_number,
    payload_of,
)
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_NESTING = 3


def output_of(run: Run, result: Value) -> Output:
    parts = tensors_in(run, result)
    return tuple(describe(part).shape if type(part) is Tensor else None for part in parts)


def tensors_in(run: Run, value: Value, depth: int = 0) -> Iterator[Value]:
    """Those in a tuple, list, dict or record, in order, with whatever may be one."""
    value = settle(run, value)
    if type(value) is Tensor:
        yield run.current(value)
    elif isinstance(value, Unknown | Many):
        if not is_number(value):
            yield value
    elif depth < MAX_NESTING:
        for part in _parts(value, depth):
            yield from tensors_in(run, part, depth + 1)


def _parts(value: Value, depth: int) -> list[Value]:
    inner = payload_of(value)
    if isinstance(inner, tuple | ListValue):
        return list(inner.items if isinstance(inner, ListValue) else inner)
    if type(inner) is DictValue and inner.cells:
        return list(inner.cells.values())
    is_record = type(value) is Instance and depth == 0 and not is_layer(value)
    return list(value.cells.values()) if is_record else []
