"""Walks over the nested tensors that a framework hands from a loader to a step."""

from __future__ import annotations

import dataclasses

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import across, settle
from shapecheck.interpreter.flow.joins import Joiner, any_of
from shapecheck.interpreter.models.layers import is_layer
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.objects.rows import any_row
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    DictValue,
    Instance,
    ListValue,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.table import native
from shapecheck.rules.placement.operands import device_of
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_NESTING = 6


@native("_shapecheck.map_tensors")
def _map_tensors(frame: Frame, value: Value, function: Value, depth: int = 0) -> Value:
    """A copy of a batch, with a function applied to its tensors. What is unknown stays as it is."""
    run, value = frame.run, settle(frame.run, value)

    def inner(part: Value) -> Value:
        if isinstance(part, Many):
            return Many(any_of(run, [inner(part.element())]), part.conditional)
        return _map_tensors(frame, part, function, depth + 1)

    run.budget.spend(1)
    if type(value) is Tensor and not value.is_numpy:
        return calls.call(frame, function, [value], {})
    if depth > MAX_NESTING:
        return Unknown()
    if type(value) is Choice:
        return paths.split(frame, value, inner)
    if type(value) is tuple:
        return tuple(map(inner, value))
    if type(value) is ListValue and not value.is_iterator:
        return run.heap.new_list(tuple(map(inner, value.items)))
    if type(value) is DictValue and not value.is_set:
        return run.heap.new_dict({key: inner(item) for key, item in value.cells.items()})
    if type(value) is Instance and _holds_a_batch(value):
        cells = run.heap.new_cells(value.cells.role, {k: inner(v) for k, v in value.cells.items()})
        return dataclasses.replace(value, cells=cells, payload=inner(value.payload))
    if isinstance(value, Unknown) and device_of(value).kind == "cpu":
        return Unknown(loss=value.loss)  # it may be a tensor, which the function may move
    return value


def _holds_a_batch(value: Instance) -> bool:
    signs = ("__dataclass_fields__", "keys", "to")
    is_container = any(value.cls.lookup(name) is not MISSING for name in signs)
    return not is_layer(value) and (is_container or value.payload is not None)


@native("_shapecheck.loss_in")
def _loss_in(frame: Frame, output: Value) -> Value:
    """A step gives its loss, or a dict that has it. Asking an unknown which would fork the run."""

    def pick(arm: Value) -> Value:
        table = payload_of(arm)
        if type(table) is DictValue:
            return table.cells.get("loss", Unknown())
        return Unknown() if arm is None else arm

    return across(frame.run, output, pick)


@native("_shapecheck.merged_rows")
def _merged_rows(frame: Frame, rows: Value) -> Value:
    """The items, with a choice between like containers as one container of choices."""
    if type(rows) is not ListValue or not any(type(row) is Choice for row in rows.items):
        return rows
    return frame.run.heap.new_list(tuple(_merged(frame, row) for row in rows.items))


def _merged(frame: Frame, row: Value) -> Value:
    run, row = frame.run, settle(frame.run, row)
    if type(row) is not Choice:
        return row
    yes, no = _merged(frame, row.yes), _merged(frame, row.no)
    joiner = Joiner(run, row.condition)
    if type(yes) is type(no) is DictValue and yes.cells.keys() == no.cells.keys():
        return run.heap.new_dict({k: joiner.value(v, no.cells[k]) for k, v in yes.cells.items()})
    if type(yes) is type(no) is ListValue and len(yes.items) == len(no.items):
        return run.heap.new_list(joiner.items(yes.items, no.items))
    return row


@native("_shapecheck.known_columns")
def _known_columns(frame: Frame, row: Value) -> Value:
    """The known part of a dict that has unknown keys too. None for anything else."""
    row = settle(frame.run, row)
    if type(row) is not DictValue or OPEN not in row.cells or len(row.cells) == 1:
        return None
    return frame.run.heap.new_dict({key: item for key, item in row.cells.items() if key != OPEN})


@native("_shapecheck.some_row")
def _some_row(frame: Frame, rows: Value) -> Value:
    """A copy of any one item of a list, with what all of them share."""
    return any_row(frame, rows.items if type(rows) is ListValue else (), is_fair=True)
