"""Between the interpreter's values and the plain data that readers and tables take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

from shapecheck.certainty.causes import Cause
from shapecheck.findings.analysis import Place
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.certainty import given
from shapecheck.interpreter.objects import iteration, mappings, tensor_calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    ClassValue,
    DictValue,
    Instance,
    ListValue,
    Value,
    has_runs,
    is_constant,
)
from shapecheck.rules.tables import table
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

T = TypeVar("T")

MAX_DEPTH = 3
_HOST_CLASSES = {"float": float, "int": int, "bool": bool}


def plain(frame: Frame, value: Value, depth: int = 0) -> Any:
    value = settle(frame.run, value)
    if type(value) is Poly:
        return resolve(value)
    if type(value) is Tensor:
        return frame.run.current(value)
    if type(value) is slice:
        return slice(*(plain(frame, part) for part in (value.start, value.stop, value.step)))
    if type(value) is ClassValue and value.module is None and value.name in _HOST_CLASSES:
        return _HOST_CLASSES[value.name]
    if type(value) is Instance:
        return _of_instance(frame, value, depth)
    if not isinstance(value, tuple | ListValue | DictValue):
        return value
    if depth > MAX_DEPTH:
        return Unknown()
    if isinstance(value, DictValue):
        pairs = mappings.entries(frame, value, lambda key, item: (key, item))
        if value.is_set or has_runs(pairs) or not all(is_constant(key) for key, _ in pairs):
            return Unknown()
        return {key: plain(frame, item, depth + 1) for key, item in pairs}
    items = [plain(frame, item, depth + 1) for item in iteration.items_of(frame, value)]
    frame.run.budget.spend(len(items) >> 3)
    return items if type(value) is ListValue else tuple(items)


def _of_instance(frame: Frame, instance: Instance, depth: int) -> Any:
    """The prelude's frames and series hold a `_table`, and its indexes hold `_items`."""
    if "_table" in instance.cells:
        held = settle(frame.run, instance.cells["_table"])
        return held if type(held) is table.Table else table.unknown(getattr(held, "loss", None))
    if "_items" in instance.cells and instance.cls.module and instance.cls.module.source.is_prelude:
        return plain(frame, instance.cells["_items"], depth)
    return Unknown()


def placed(frame: Frame, array: Tensor) -> Value:
    """An array as a value, which findings can trace to the call that made it."""
    result = tensor_calls.by_name(frame, "numpy.asarray", array)
    if type(result) is Tensor:
        result.loss, result.layout = array.loss, array.layout
    return result


def read_data(frame: Frame, file: Value, reader: Callable[[BinaryIO], T]) -> T | Unknown:
    if not frame.run.options.read_data:
        return locations.lost(frame, Cause.UNREAD_FILE, "`read-data` is off")
    return locations.read_file(frame, file, reader)


def size_from(frame: Frame, file: Value, name: str, size: int) -> Size:
    """A size that a file gives. Findings that need it point at the file."""
    path = locations.locate(frame, file)
    value = given(frame, size, name, Place(path, 1, 1, 0) if isinstance(path, str) else None)
    return value.as_size() if isinstance(value, Unknown) else size
