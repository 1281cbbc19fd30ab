"""Dicts and sets, whose keys are known one by one unless they are open."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from shapecheck.interpreter.flow.conditions import (
    across,
    is_present,
    or_else,
    settle,
    without_absence,
)
from shapecheck.interpreter.flow.joins import MAX_CHOICE_DEPTH, Joiner, any_of
from shapecheck.interpreter.objects import attributes, calls, forgetting, iteration, subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MAX_ITEMS,
    MISSING,
    OPEN,
    Choice,
    DictValue,
    External,
    Instance,
    Items,
    ListValue,
    Role,
    Value,
    has_runs,
    is_number,
    payload_of,
)
from shapecheck.tensors.dtypes import INT64, Device, DType, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Number, Unknown


def key_of(frame: Frame, value: Value) -> Any:
    """The value as a key of the host's dict, or MISSING if it is not known which key it is."""
    if type(value) in CONSTANT_TYPES:
        return value if value != OPEN else MISSING
    value = settle(frame.run, value)
    value = resolve(value) if type(value) is Poly else value
    if isinstance(value, tuple):
        parts = tuple(key_of(frame, part) for part in value)
        return MISSING if any(part is MISSING for part in parts) else parts
    if type(value) is External and not value.is_result:
        return value
    if type(value) is Instance and value.payload is not None:
        return key_of(frame, value.payload)
    is_vague = isinstance(value, Unknown | Poly | Many | Device | slice | ListValue | DictValue)
    return MISSING if is_vague or (type(value) is DType and not value.exact) else value


def lookup(frame: Frame, owner: DictValue, key: Value, default: Value) -> Value:
    run, cells = frame.run, owner.cells
    key = settle(run, key)
    if type(key) is Choice:
        return across(run, key, lambda arm: lookup(frame, owner, arm, default))
    plain = key_of(frame, key)
    if plain is MISSING:
        frame.run.verdicts.hazards += 1
        options = [*cells.values(), default][: len(cells) + (default is not MISSING)]
        if (
            0 < len(options) <= MAX_CHOICE_DEPTH
            and OPEN not in cells
            and all(map(is_present, options))
        ):
            return any_of(run, options)()
        if options and all(map(_is_integer, options)):
            return Number(Kind.INTEGER)
        if options and _are_indices(*options):
            return _some_indices()
        return forgetting.forget_containers(run, cells.values())
    if OPEN in cells:
        frame.run.evaluator.load_entry(frame, owner, plain)
    absent = _among_unlisted(cells[OPEN], default) if OPEN in cells else default
    value = settle(run, cells.get(plain, MISSING))
    if is_present(value):
        return value
    if absent is MISSING and type(value) is Choice:
        return without_absence(value)
    return or_else(run, value, absent)


def _is_integer(value: Value) -> bool:
    """Wherever it is present. The open cell is one in a vocabulary, whose values are all ids."""
    if type(value) is Choice:
        return _is_integer(value.yes) and _is_integer(value.no)
    is_vague = type(value) is Number and value.kind is Kind.INTEGER
    return is_vague or value is MISSING or type(value) in (int, Poly)


def _among_unlisted(unlisted: Value, default: Value) -> Value:
    if _are_indices(unlisted) and default is MISSING:
        return _some_indices()
    return Number(Kind.INTEGER) if _is_integer(unlisted) and _is_integer(default) else Unknown()


def has_key(frame: Frame, owner: DictValue, key: Value) -> Value:
    plain = key_of(frame, key)
    if plain is MISSING:
        is_closed = OPEN not in owner.cells
        keys = tuple(owner.cells) if is_closed and len(owner.cells) < 32 else Unknown()
        return bool(owner.cells) and frame.run.derive("in", key, keys)
    if OPEN in owner.cells:
        frame.run.evaluator.load_entry(frame, owner, plain)
    absent = OPEN in owner.cells and frame.run.derive("in", plain, owner.cells[OPEN])
    return across(frame.run, owner.cells.get(plain, MISSING), lambda v: v is not MISSING or absent)


def store(frame: Frame, owner: DictValue, key: Value, value: Value) -> None:
    """Set a key, or delete it if the value is MISSING."""
    run, cells = frame.run, owner.cells
    plain = key_of(frame, key)
    if plain is not MISSING and (len(cells) < MAX_ITEMS or plain in cells):
        run.heap.write(cells, plain, value)
        return
    run.budget.spend(len(cells) >> 2)
    is_ids = value is not MISSING and all(map(_is_integer, (value, *cells.values())))
    vague: Callable[[], Value] = partial(Number, Kind.INTEGER) if is_ids else Unknown
    if _are_indices(value, *cells.values()):
        vague = _some_indices
    if owner.is_set and value is not MISSING and _has_only_numbers(cells, key):
        vague = Number
    for other, old in list(cells.items()):
        blurred = (
            Joiner(run).cell(Role.CONTENTS, other, old, value) if value is MISSING else vague()
        )
        run.heap.write(cells, other, old if owner.is_set and value is not MISSING else blurred)
    run.heap.write(cells, OPEN, vague())


def _has_only_numbers(cells: dict[Any, Value], new: Value) -> bool:
    """Of a set, whose open cell is then a number."""
    new = new.element() if isinstance(new, Many) else new
    return is_number(new) and all(is_number(cells[k] if k == OPEN else k) for k in cells)


def _are_indices(*values: Value) -> bool:
    """As the places of each class in a data set."""
    return all(
        type(value) is Tensor and value.is_numpy and value.rank == 1 and value.dtype is INT64
        for value in values
    )


def _some_indices() -> Tensor:
    return Tensor((opaque(least=0),), INT64, OPAQUE, is_numpy=True)


def entries(frame: Frame, owner: DictValue, make: Callable[[Value, Value], Value]) -> Items:
    items = []
    frame.run.budget.spend(len(owner.cells) >> 2)
    for key, value in owner.cells.items():
        value = settle(frame.run, value)
        if key == OPEN:
            kind = Number if owner.is_set and type(value) is Number else Unknown
            items.append(Many(partial(_unlisted, make, kind)))
        elif is_present(value):
            items.append(make(key, value))
        elif value is not MISSING:
            item = make(key, without_absence(value))
            items.append(Many(any_of(frame.run, [item]), conditional=True))
    return tuple(items)


def _unlisted(make: Callable[[Value, Value], Value], key: Callable[[], Value]) -> Value:
    return make(key(), Unknown())


def contents_of(frame: Frame, value: Value) -> dict[Any, Value]:
    """The keys and values of a mapping, as `**value` takes them."""
    value = settle(frame.run, value)
    plain = payload_of(value)
    if type(plain) is DictValue:
        settled = {key: settle(frame.run, item) for key, item in plain.cells.items()}
        return {key: item for key, item in settled.items() if item is not MISSING}
    if type(value) is Choice and value.yes is not None and value.no is not None:
        yes, no = contents_of(frame, value.yes), contents_of(frame, value.no)
        joiner = Joiner(frame.run, value.condition)
        return {
            key: joiner.cell(Role.CONTENTS, key, yes.get(key, MISSING), no.get(key, MISSING))
            for key in yes | no
        }
    if type(value) is Instance and value.cls.lookup("keys") is not MISSING:
        keys = iteration.items_of(
            frame, calls.call(frame, attributes.get(frame, value, "keys"), [], {})
        )
        if all(type(key) is str for key in keys):
            return {key: subscripts.get_item(frame, value, key) for key in keys}
    return {OPEN: Unknown()}


def update(frame: Frame, owner: DictValue, other: Value) -> None:
    if isinstance(other, tuple | ListValue):
        other = from_pairs(frame, iteration.items_of(frame, other))
    contents = contents_of(frame, other)
    if OPEN in contents:
        store(frame, owner, Unknown(), contents[OPEN])
    for key, value in contents.items():
        if key == OPEN:
            continue
        frame.run.heap.write(
            owner.cells, key, or_else(frame.run, value, owner.cells.get(key, MISSING))
        )


def replace(frame: Frame, owner: DictValue, other: Value) -> None:
    contents = contents_of(frame, other)
    for key in (*owner.cells, *contents):
        frame.run.heap.write(owner.cells, key, contents.get(key, MISSING))


def from_pairs(frame: Frame, pairs: Items) -> DictValue:
    result = frame.run.heap.new_dict()
    for pair in pairs:
        is_optional = isinstance(pair, Many)
        parts = iteration.items_of(frame, pair.element() if is_optional else pair)
        if len(parts) != 2 or has_runs(parts):
            store(frame, result, Unknown(), Unknown())
        elif is_optional and (key := key_of(frame, parts[0])) is not MISSING:
            old = result.cells.get(key, MISSING)
            result.cells[key] = Joiner(frame.run).cell(Role.CONTENTS, key, old, parts[1])
        else:
            store(frame, result, *parts)
    return result


def new_set(frame: Frame, items: Items) -> DictValue:
    result = frame.run.heap.new_dict(is_set=True)
    for item in items:
        store(frame, result, item, True)
    return result


def combine(frame: Frame, symbol: str, left: DictValue, right: DictValue) -> Value:
    if symbol == "|":
        result = frame.run.heap.new_dict(left.cells, left.is_set)
        update(frame, result, right)
        return result
    cells = (*left.cells.items(), *right.cells.items())
    if symbol not in "&-" or any(key == OPEN or not is_present(value) for key, value in cells):
        return Unknown()
    kept = (key for key in left.cells if (key in right.cells) == (symbol == "&"))
    return frame.run.heap.new_dict(dict.fromkeys(kept, True), is_set=True)
