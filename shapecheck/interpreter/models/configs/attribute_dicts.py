"""The bulk work of EasyDict, yacs and their kin, which the prelude would do slowly."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import across, settle
from shapecheck.interpreter.models.configs import formats
from shapecheck.interpreter.objects import classes
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    Choice,
    ClassValue,
    DictValue,
    Instance,
    ListValue,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.table import native
from shapecheck.readers.documents import MAX_NESTING
from shapecheck.tensors.unknowns import Unknown


@native("_shapecheck.with_dicts_as")
def _with_dicts_as(
    frame: Frame, value: Value, cls: Value, sequences: Value = "keep", copies: Value = False
) -> Value:
    """The value with each dict in it made one of a class, or with None a plain one.

    `sequences` says what becomes of lists and tuples: "keep" their types, "list", or "skip" them.
    A dict that is of the class already is shared, unless this `copies`.
    """
    run = frame.run

    def convert(part: Value, depth: int) -> Value:
        part = settle(run, part)
        if depth > MAX_NESTING or not (cls is None or type(cls) is ClassValue):
            return Unknown()
        if type(part) is Choice:
            return across(run, part, lambda arm: convert(arm, depth + 1))
        if (type(part) is tuple or type(part) is ListValue) and sequences != "skip":
            listed = part if isinstance(part, tuple) else part.items
            run.budget.spend(1 + (len(listed) >> 3))
            items = tuple(convert(item, depth + 1) for item in listed)
            is_tuple = type(part) is tuple and sequences == "keep"
            return items if is_tuple else run.heap.new_list(items)
        table = payload_of(part)
        is_done = type(part) is Instance and cls in part.cls.mro and copies is False
        if type(table) is not DictValue or table.is_set or is_done:
            return part
        run.budget.spend(1 + (len(table.cells) >> 3))
        made = run.heap.new_dict({key: convert(i, depth + 1) for key, i in table.cells.items()})
        if cls is None:
            return made
        instance = classes.allocate(run, cls)
        instance.payload = made
        return instance

    return convert(value, 0)


@native("_shapecheck.literal_or_text")
def _literal_or_text(frame: Frame, value: Value) -> Value:
    """How yacs reads a value: a text that spells a literal is that literal."""
    if type(value := settle(frame.run, value)) is not str:
        return value
    frame.run.verdicts.handlers.append((frame, frozenset({"ValueError", "SyntaxError"})))
    hazards = frame.run.verdicts.hazards
    try:
        return formats.literal_eval(frame, value)
    except RaisedError:
        return value
    finally:
        frame.run.verdicts.handlers.pop()
        frame.run.verdicts.hazards = hazards
