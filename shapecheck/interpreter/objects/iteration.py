"""The items of anything that can be iterated over."""

from __future__ import annotations

from functools import partial

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import Joiner
from shapecheck.interpreter.objects import calls, classes, mappings, subscripts, tensor_calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    DictValue,
    External,
    Instance,
    Items,
    ListValue,
    Value,
    has_runs,
)
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.rules.metadata import Rank
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.devices import for_parts
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.pools import any_index
from shapecheck.tensors.sizes import Poly, counter
from shapecheck.tensors.tensor import Tensor, TorchSize, resolve_dims
from shapecheck.tensors.unknowns import Lead, Many, Unknown

MAX_RANGE = 1024
MAX_ROWS = 16


def items_of(frame: Frame, value: Value) -> Items:
    if isinstance(value, tuple):
        return resolve_dims(tuple(value)) if value and type(value[0]) is Lead else tuple(value)
    value = settle(frame.run, value)
    if type(value) is ListValue:
        return items_of(frame, value.items)
    if type(value) is range:
        if value[MAX_RANGE:]:
            return (
                *value[:2],
                Many(partial(counter, 0 if min(value[0], value[-1]) >= 0 else None)),
            )
        frame.run.budget.steps -= len(value) >> 4
        return tuple(value)
    if type(value) is str:
        return tuple(value) if len(value) <= MAX_RANGE else (Many(),)
    if type(value) is DictValue:
        return mappings.entries(frame, value, lambda key, _: key)
    if type(value) is Tensor:
        return _rows(frame, value)
    if type(value) is Instance:
        return _items_of_instance(frame, value)
    if classes.is_enum(value):
        return items_of(frame, value.cells["_members_"])
    if type(value) is Choice:
        return _items_of_choice(frame, value)
    if isinstance(value, Unknown):
        return (Many(partial(_element_of, value)),)
    return items_of(frame, value) if isinstance(value, tuple) else (Many(),)


def _element_of(whole: Unknown) -> Unknown:
    element = Unknown(None, whole.from_caller, whole.loss)
    element.device = for_parts(whole.device)
    return element


def consume(frame: Frame, value: Value) -> Items:
    """The items, of which an iterator then has an unknown number left."""
    items = items_of(frame, value)
    if type(value) is ListValue and value.is_iterator and items:
        frame.run.heap.set_items(value, (Many(),))
    return items


def length_of(frame: Frame, value: Value) -> Value:
    run = frame.run
    value = settle(run, value)
    if type(value) is Tensor:
        return tensor_calls.special(frame, "__len__", value)
    if type(value) is Instance:
        return calls.call_method(frame, value, "__len__")
    if type(value) is str:
        return len(value)
    if value is None:
        return exceptions.python_error(frame, "TypeError")
    if type(value) is range:
        return max(0, -((value.start - value.stop) // value.step))
    if type(value) is Choice:
        return paths.split(frame, value, partial(length_of, frame))
    if isinstance(value, Unknown):
        if value.tensor is not None:
            return tensor_calls.special(frame, "__len__", value.tensor)
        return run.derive("int", value, "len", run.unknowns.versions.get(value, 0)).as_size()
    items = items_of(frame, value)
    if not has_runs(items):
        return len(items)
    if type(value) is TorchSize:
        return Rank(Tensor(items, ANY_DTYPE))
    return counter(least=int(not all(isinstance(item, Many) for item in items)))


def _rows(frame: Frame, tensor: Tensor) -> Items:
    if frame.run.current(tensor).rank == 0:
        return (Many(),)
    if elements := frame.run.current(tensor).elements:
        return tuple(subscripts.get_item(frame, tensor, place) for place in range(len(elements)))
    count = length_of(frame, tensor)
    count = resolve(count) if isinstance(count, Poly) else count
    row = subscripts.get_item(frame, tensor, any_index()) if count != 0 else None
    fresh = row.copy if isinstance(row, Tensor | NumpyScalar) else Unknown
    if type(count) is int and count <= MAX_ROWS:
        return tuple(fresh() for _ in range(count))
    return (fresh(), Many(fresh)) if type(count) is int else (Many(fresh),)


def _items_of_instance(frame: Frame, instance: Instance) -> Items:
    if instance.cls.lookup("__iter__") is not MISSING:
        iterator = calls.call_method(frame, instance, "__iter__")
        if type(iterator) is not Instance:
            return items_of(frame, iterator)
        if iterator.cls.lookup("__next__") is MISSING:
            return (Many(),)
        drained = frame.run.evaluator.member_of(frame, External("_iteration"), "drained")
        return items_of(frame, calls.call(frame, drained, [iterator], {}))
    if instance.cls.lookup("__getitem__") is MISSING or instance.cls.is_open:
        return (Many(),)
    element = calls.call_method(frame, instance, "__getitem__", any_index())
    return (Many(lambda: element),)


def _items_of_choice(frame: Frame, choice: Choice) -> Items:
    arms = [arm for arm in (choice.yes, choice.no) if arm is not None and arm is not MISSING]
    if len(arms) == 2 and any(isinstance(arm, Instance) for arm in arms):
        listed = paths.split(
            frame, choice, lambda arm: frame.run.heap.new_list(items_of(frame, arm))
        )
        return items_of(frame, listed)
    items = [items_of(frame, arm) for arm in arms]
    if len(items) < 2:
        return items[0] if items else (Many(),)
    return Joiner(frame.run, choice.condition).items(items[0], items[1])
