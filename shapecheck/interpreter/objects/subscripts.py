"""Reading, assigning and deleting `value[index]`."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import MAX_CHOICE_DEPTH, any_of, either_item
from shapecheck.interpreter.objects import (
    calls,
    forgetting,
    iteration,
    mappings,
    rows,
    tensor_calls,
    unproven,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    ClassValue,
    DictValue,
    External,
    Instance,
    Items,
    ListValue,
    Value,
    has_runs,
    is_number,
    is_record,
)
from shapecheck.interpreter.values.table import NATIVES
from shapecheck.interpreter.verdicts import exceptions, failures
from shapecheck.rules import pooled
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, TorchSize, show_dims
from shapecheck.tensors.unknowns import Lead, Many, Unknown

MAX_RANK = 64
MAX_SAMPLES = 512


def get_item(frame: Frame, owner: Value, index: Value) -> Value:
    run = frame.run
    owner = settle(run, owner)
    if type(owner) is Tensor:
        return tensor_calls.special(frame, "__getitem__", owner, index)
    if type(owner) is Instance:
        return calls.call_method(frame, owner, "__getitem__", index)
    if type(owner) is Choice:
        return paths.split(frame, owner, lambda arm: get_item(frame, arm, index))
    index = _plain_index(frame, index)
    if type(index) is Choice and not isinstance(owner, Unknown):
        return paths.split(frame, index, lambda arm: get_item(frame, owner, arm))
    if type(owner) is DictValue:
        value = mappings.lookup(frame, owner, index, MISSING)
        return exceptions.python_error(frame, "KeyError") if value is MISSING else value
    if type(owner) is TorchSize:
        return _of_shape(frame, owner, index)
    if isinstance(owner, tuple | ListValue):
        result = of_items(frame, iteration.items_of(frame, owner), index)
        return (
            run.heap.new_list(result)
            if type(owner) is ListValue and type(index) is slice
            else result
        )
    if isinstance(owner, str | range) and _is_fixed(index):
        try:
            return owner[index]
        except (IndexError, ValueError, OverflowError):
            return exceptions.python_error(frame, "IndexError")
    if type(owner) is ClassValue:
        if "_members_" not in owner.cells:
            return owner
        return owner.cells.get(index, Unknown()) if type(index) is str else Unknown()
    if type(owner) is External:
        # A library declares what its subscripts mean, for one name or for a whole package.
        declared = (f"{path}.__getitem__" for path in (owner.path, owner.path.rpartition(".")[0]))
        subscript = next(filter(None, map(NATIVES.get, declared)), None)
        return Unknown() if subscript is None else subscript.function(frame, owner, index)
    if not isinstance(owner, Unknown):
        return Unknown()
    if owner.tensor is not None and not isinstance(index, str | Unknown):
        return unproven.index_array(frame, owner.tensor, index)
    name = f"{owner.name}[{index}]" if owner.name and type(index) is int else None
    return run.derive("item", owner, index, run.unknowns.versions.get(owner, 0), name=name)


def of_items(frame: Frame, items: Items, index: Value) -> Value:
    """An element, or the items of a slice."""
    if type(index) is slice:
        return _sliced(frame, items, index)
    if not isinstance(index, int):
        if not is_number(index) or len(items) > MAX_CHOICE_DEPTH or has_runs(items):
            if is_number(index) and rows.are_rows(items) and rows.is_only_read(frame):
                return rows.any_row(frame, items)
            forgetting.forget_containers(frame.run, items)
        if not is_number(index):
            return Unknown()
        return pooled.with_labels(any_of(frame.run, items)(), items, index)
    reached = items[: index + 1] if index >= 0 else items[index:]
    if has_runs(reached):
        if _are_samples(items):
            return any_of(frame.run, items)()
        if rows.are_rows(items) and rows.is_only_read(frame):
            return rows.any_row(frame, items)
        return forgetting.forget_containers(frame.run, items)
    if not -len(items) <= index < len(items):
        return exceptions.python_error(frame, "IndexError")
    return settle(frame.run, items[index])


def set_item(frame: Frame, owner: Value, index: Value, value: Value) -> None:
    """Assign an item, or delete it if the value is MISSING."""
    run = frame.run
    owner = settle(run, owner)
    if type(owner) is Tensor:
        if value is not MISSING:
            tensor_calls.special(frame, "__setitem__", owner, index, value)
    elif type(owner) is Instance:
        arguments = ("__delitem__", index) if value is MISSING else ("__setitem__", index, value)
        calls.call_method(frame, owner, *arguments)
    elif type(owner) is Choice:
        paths.split(frame, owner, lambda arm: set_item(frame, arm, index, value))
    elif type(owner) is DictValue:
        mappings.store(frame, owner, index, value)
    elif type(owner) is ListValue:
        _set_in_list(frame, owner, _plain_index(frame, index), value)
    elif isinstance(owner, Unknown):
        unproven.note_changed(run, owner)


def _set_in_list(frame: Frame, owner: ListValue, index: Value, value: Value) -> None:
    items = list(iteration.items_of(frame, owner))
    if type(index) is int and not has_runs(items[: index + 1] if index >= 0 else items[index:]):
        if -len(items) <= index < len(items):
            items[index : index + 1 or None] = [] if value is MISSING else [value]
    elif type(index) is slice and _is_fixed(index) and index.step is None and not has_runs(items):
        items[index] = () if value is MISSING else iteration.items_of(frame, value)
    elif is_number(index) and _is_sample(value) and has_runs(items):
        items = [_maybe_replaced(frame, item, value) for item in items]
    elif is_number(index) and value is MISSING and has_runs(items) and _are_samples(tuple(items)):
        items = [Many(any_of(frame.run, items), conditional=True)]
    elif is_number(index) and value is not MISSING and not has_runs(items):
        items = [Unknown() for _ in items]
    else:
        forgetting.forget(frame.run, owner, forgetting.MAX_DEPTH)
        return
    frame.run.heap.set_items(owner, tuple(items))


def _is_sample(value: Value) -> bool:
    """Whether it is what a buffer of samples holds, which joins lose little of."""
    return type(value) in (tuple, Tensor) or is_record(value) or is_number(value)


def _are_samples(items: Items) -> bool:
    return len(items) <= MAX_SAMPLES and all(
        _is_sample(item.element() if isinstance(item, Many) else item) for item in items
    )


def _maybe_replaced(frame: Frame, item: Value, value: Value) -> Value:
    if not isinstance(item, Many):
        return either_item(frame.run, item, value)
    element = item.element()
    return Many(lambda: either_item(frame.run, element, value), item.conditional)


def _plain_index(frame: Frame, index: Value) -> Value:
    if type(index) is slice:
        return slice(*(_plain_index(frame, part) for part in (index.start, index.stop, index.step)))
    index = settle(frame.run, index)
    return resolve(index) if type(index) is Poly else index


def _is_fixed(index: Value) -> bool:
    if type(index) is not slice:
        return isinstance(index, int)
    parts = index.start, index.stop, index.step
    return all(part is None or isinstance(part, int) for part in parts) and index.step != 0


def _sliced(frame: Frame, items: Items, index: slice) -> Items:
    if not _is_fixed(index):
        return items and (Many(any_of(frame.run, items), conditional=True),)
    if not has_runs(items):
        return items[index]
    if index == slice(None, None, -1):
        return items[::-1]
    start, stop = index.start or 0, index.stop
    if index.step is None:
        ends = items[:start] if start >= 0 else items[start:]
        if stop is not None:
            ends += items[:stop] if stop >= 0 else items[stop:]
        crosses = stop is not None and (start < 0 <= stop)
        if not has_runs(ends) and not crosses:
            return items[index]
    return (Many(any_of(frame.run, items), conditional=True),)


def _of_shape(frame: Frame, shape: TorchSize, index: Value) -> Value:
    """Reading from the end of a shape of unknown rank shows that it has that many axes."""
    tensor = Tensor(shape, ANY_DTYPE)
    if not _is_fixed(index):
        return TorchSize((Lead(),)) if type(index) is slice else Unknown()
    bounds = [index] if isinstance(index, int) else [index.start or 0, index.stop or 0]
    if max(map(abs, bounds)) > MAX_RANK:
        return Unknown()
    if tensor.rank is None:
        tensor.has_at_least(-min(*bounds, 0))
    dims = tensor.dims
    lead = dims[0] if dims else None
    if isinstance(index, int):
        if isinstance(lead, Lead) and index >= 0:
            return lead.axis(index, len(dims) - 1)
        if -len(dims) <= index < len(dims):
            return dims[index]
        message = f"the shape {show_dims(dims)} has no axis {index}"
        failures.report(frame, ViolationError(codes.AXIS_OUT_OF_RANGE, message))
        return Unknown()
    start, stop = index.start or 0, index.stop
    if not isinstance(lead, Lead) or (index.step is None and start <= 0 and (stop or -1) < 0):
        return TorchSize(dims[index.start : stop : index.step])
    if index.step is None and start >= 0 and stop is not None and stop >= 0:
        return TorchSize(lead.axis(place, len(dims) - 1) for place in range(start, stop))
    return TorchSize((Lead(),))
