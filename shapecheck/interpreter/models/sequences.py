"""Lists, tuples, ranges and iterators, and the functions that walk them."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import comprehensions
from shapecheck.interpreter.objects import (
    arithmetic,
    calls,
    classes,
    comparisons,
    iteration,
    subscripts,
    truthiness,
)
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    ClassValue,
    DictValue,
    Instance,
    Items,
    ListValue,
    Native,
    Unbound,
    Value,
    has_runs,
    is_constant,
    is_number,
    is_too_nested,
    payload_of,
    size_of,
)
from shapecheck.interpreter.values.table import CLASSES, constructor, method, native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.interpreter.verdicts.losses import first_among, loss_here
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.sizes import Poly, counter, opaque
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Many, Number, Unknown

SEQUENCES = (tuple, ListValue)
MAX_COMPARED = 64


def iterator(frame: Frame, items: Items) -> ListValue:
    frame.run.budget.spend(len(items) >> 2)
    return frame.run.heap.new_list(items, is_iterator=True)


def unordered(frame: Frame, items: Items) -> Items:
    """As many items, each of which is any of these."""
    element = any_of(frame.run, items)
    return (Many(element),) if has_runs(items) else tuple(element() for _ in items)


@constructor("list")
def _list(frame: Frame, iterable: Value = ()) -> Value:
    return frame.run.heap.new_list(iteration.consume(frame, iterable))


@constructor("tuple")
def _tuple(frame: Frame, iterable: Value = ()) -> Value:
    items = iteration.consume(frame, iterable)
    return Unknown() if is_too_nested(items) else items


@constructor("Size")
def _size(frame: Frame, iterable: Value = ()) -> Value:
    items = iteration.consume(frame, iterable)
    sizes = [size for size in map(size_of, items) if size is not None]
    return TorchSize(sizes) if len(sizes) == len(items) else items


@constructor("slice")
def _slice(frame: Frame, first: Value, *rest: Value) -> Value:
    return slice(first, *rest[:2])


@constructor("range")
def _range(frame: Frame, first: Value, *rest: Value) -> Value:
    if float in map(type, (first, *rest)) and not frame.run.presumed:
        detail = "`range` is given a float, and raises an error"
        frame.run.progress.last_raise = loss_here(frame, Cause.FAILURE, detail)
        raise RaisedError(CLASSES["TypeError"])
    sizes = [size_of(bound) for bound in (first, *rest[:2])]
    bounds = [resolve(opaque(least=None) if size is None else size) for size in sizes]
    fixed = [bound for bound in bounds if isinstance(bound, int)]
    if len(fixed) == len(bounds):
        return range(*fixed) if fixed[2:] != [0] else Unknown()
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    count = resolve(stop - start)
    if step == 1 and isinstance(count, int) and count <= iteration.MAX_ROWS:
        return tuple(start + offset for offset in range(count))
    rises = at_most(0, start) and at_most(0, step) is not False
    return (Many(partial(counter, 0 if rises and step != -1 else None)),)


@native("len")
def _len(frame: Frame, value: Value) -> Value:
    return iteration.length_of(frame, value)


@native("iter")
def _iter(frame: Frame, iterable: Value) -> Value:
    if type(iterable) is ListValue and iterable.is_iterator:
        return iterable
    return iterator(frame, iteration.items_of(frame, iterable))


@method("iterator", "__next__ next", ListValue)  # a loader's had `next` until torch 1.13
@native("next")
def _next(frame: Frame, source: Value, default: Value = MISSING) -> Value:
    if type(source) is Instance:
        return calls.call_method(frame, source, "__next__")
    if type(source) is Choice:
        return paths.split(frame, source, lambda arm: _next(frame, arm, default))
    if type(source) is not ListValue:
        return Unknown()
    if not source.items:
        return exceptions.python_error(frame, "StopIteration") if default is MISSING else default
    first = source.items[0]
    if isinstance(first, Many):
        frame.run.verdicts.hazards += 1
        if len(source.items) > 1:
            first = Widener(frame.run).run_of(source.items[:1], source.items[1:])
            frame.run.heap.set_items(source, (first,))
        return first.element() if default is MISSING else Unknown()
    frame.run.heap.set_items(source, source.items[1:])
    return first


@native("enumerate")
def _enumerate(frame: Frame, iterable: Value, start: Value = 0) -> Value:
    def numbered(many: Many) -> Many:
        return Many(lambda: (counter(), many.element()), many.conditional)

    items: list[Value] = []
    for item in iteration.consume(frame, iterable):
        items.append(numbered(item) if isinstance(item, Many) else (start, item))
        start = (
            opaque(least=0) if isinstance(item, Many) else arithmetic.binary(frame, "+", start, 1)
        )
    return iterator(frame, tuple(items))


@native("zip", takes_runs=True)
def _zip(frame: Frame, *iterables: Value, strict: Value = False) -> Value:
    if has_runs(iterables):
        return _transposed(frame, iterables)
    columns = [iteration.consume(frame, iterable) for iterable in iterables]
    known = [
        next((place for place, item in enumerate(column) if isinstance(item, Many)), len(column))
        for column in columns
    ]
    count = min(known, default=0)
    rows: Items = tuple(zip(*(column[:count] for column in columns), strict=True))
    rests = [column[count:] for column in columns]
    if rests and all(rests):
        elements = [any_of(frame.run, rest) for rest in rests]
        is_plain = all(_is_uniform(frame, rest) for rest in rests)
        rows += (Many(lambda: tuple(element() for element in elements), not is_plain),)
    return iterator(frame, rows)


def _transposed(frame: Frame, rows: Items) -> Value:
    """As `zip(*rows)`, for any number of rows of one length. With no rows nothing could use it."""
    samples = [payload_of(row.element() if isinstance(row, Many) else row) for row in rows]
    if not all(isinstance(sample, SEQUENCES) for sample in samples):
        return Unknown(loss=first_among(samples))
    fields = [iteration.items_of(frame, sample) for sample in samples]
    if len(set(map(len, fields))) > 1 or any(map(has_runs, fields)):
        return Unknown()
    frame.run.budget.spend(len(rows) * len(fields[0]) >> 2)

    def cell(row: Value, own: Items, place: int) -> Value:
        if not isinstance(row, Many):
            return own[place]
        return Many(lambda: _field(row.element(), place), row.conditional)

    columns = (
        tuple(cell(row, own, place) for row, own in zip(rows, fields, strict=True))
        for place in range(len(fields[0]))
    )
    return iterator(frame, tuple(columns))


def _field(row: Value, place: int) -> Value:
    row = payload_of(row)
    items = row.items if type(row) is ListValue else row
    is_plain = type(items) is tuple and place < len(items) and not has_runs(items)
    return items[place] if is_plain else Unknown()


def _is_uniform(frame: Frame, items: Items) -> bool:
    """Whether there surely are items, of which any can stand for any other."""
    if all(isinstance(item, Many) and item.conditional for item in items):
        return False
    if len(items) == 1 or len(items) > MAX_COMPARED:
        return len(items) == 1 and isinstance(items[0], Many)
    forms = {_form(frame, i.element() if isinstance(i, Many) else i) for i in items}
    return has_runs(items) and len(forms) == 1


def _form(frame: Frame, value: Value) -> object:
    value = payload_of(value)
    if type(value) is Tensor:
        tensor = frame.run.current(value)
        return tensor.dims, tensor.dtype
    if type(value) is tuple:
        return tuple(_form(frame, part) for part in value)
    return Number if isinstance(value, Unknown) and value.is_number else id(value)


@native("reversed")
def _reversed(frame: Frame, iterable: Value) -> Value:
    if type(iterable) is range:
        iterable = iterable[::-1]
        return iterator(frame, iteration.items_of(frame, iterable))
    items = iteration.items_of(frame, iterable)[::-1]
    return iterator(
        frame, tuple(Many(i.element, True) if isinstance(i, Many) else i for i in items)
    )


@native("map")
def _map(frame: Frame, function: Value, first: Value, *others: Value) -> Value:
    def apply(row: Value) -> list[Value]:
        return [calls.call(frame, function, list(row), {})]

    rows = _zip(frame, first, *others).items
    return iterator(frame, tuple(comprehensions.gather(frame, rows, apply)))


@native("filter")
def _filter(frame: Frame, function: Value, iterable: Value) -> Value:
    def keep(item: Value) -> list[Value]:
        answer = truthiness.test(
            frame, calls.call(frame, function, [item], {}) if function else item
        )
        if isinstance(answer, bool):
            return [item] * answer
        return [Many(any_of(frame.run, [item]), conditional=True)]

    items = iteration.consume(frame, iterable)
    return iterator(frame, tuple(comprehensions.gather(frame, items, keep)))


@native("sorted")
def _sorted(frame: Frame, iterable: Value, *, key: Value = None, reverse: Value = False) -> Value:
    items = iteration.consume(frame, iterable)
    if not has_runs(items) and type(reverse) is bool:
        keys = items if key is None else tuple(calls.call(frame, key, [i], {}) for i in items)
        if is_constant(keys):
            with suppress(TypeError):
                order = sorted(range(len(items)), key=keys.__getitem__, reverse=reverse)
                return frame.run.heap.new_list(tuple(items[place] for place in order))
    return frame.run.heap.new_list(unordered(frame, items))


@native("any")
def _any(frame: Frame, iterable: Value) -> Value:
    return comparisons.some_of(frame, iteration.consume(frame, iterable))


@native("all")
def _all(frame: Frame, iterable: Value) -> Value:
    return comparisons.all_of(frame, iteration.consume(frame, iterable))


@native("functools.reduce")
def fold(frame: Frame, function: Value, iterable: Value, start: Value = MISSING) -> Value:
    items = iteration.consume(frame, iterable)
    items = items if start is MISSING else (start, *items)
    if not items or has_runs(items):
        elements = (item.element() if isinstance(item, Many) else item for item in items)
        return Number() if items and all(map(is_number, elements)) else Unknown()
    result = items[0]
    for item in items[1:]:
        result = calls.call(frame, function, [result, item], {})
    return result


def operation(symbol: str) -> Native:
    return Native(symbol, lambda frame, left, right: arithmetic.binary(frame, symbol, left, right))


@native("sum")
def _sum(frame: Frame, iterable: Value, start: Value = 0) -> Value:
    items = iteration.consume(frame, iterable)
    terms = [item.element() if isinstance(item, Many) else item for item in items]
    is_penalty = all(type(term) is Tensor and frame.run.current(term).rank == 0 for term in terms)
    return fold(frame, operation("+"), tuple(terms) if is_penalty else items, start)


@method("Size", "numel", tuple)
@native("math.prod")
def _product(frame: Frame, iterable: Value, *, start: Value = 1) -> Value:
    return fold(frame, operation("*"), iterable, start)


@method("list tuple", "__getitem__", SEQUENCES)
def _getitem(frame: Frame, self: Value, index: Value) -> Value:
    return subscripts.get_item(frame, self, index)


@method("list", "__setitem__ __delitem__", ListValue)
def _setitem(frame: Frame, self: ListValue, index: Value, value: Value = MISSING) -> None:
    subscripts.set_item(frame, self, index, value)


method("list tuple dict set", "__len__", (*SEQUENCES, DictValue))(_len)
method("list tuple dict set iterator", "__iter__", (*SEQUENCES, DictValue))(_iter)


@method("list tuple dict set", "__contains__", (*SEQUENCES, DictValue))
def _contains(frame: Frame, self: Value, item: Value) -> Value:
    return comparisons.contains(frame, self, item)


@method("list tuple", "index", SEQUENCES)
def _index(frame: Frame, self: Value, wanted: Value) -> Value:
    for place, item in enumerate(iteration.items_of(frame, self)):
        found = not isinstance(item, Many) and comparisons.compare(frame, "==", item, wanted)
        if found is True:
            return place
        if found is not False or isinstance(item, Many):
            return opaque(least=0)
    return exceptions.python_error(frame, "ValueError")


@method("list tuple", "count", SEQUENCES)
def _count(frame: Frame, self: Value, wanted: Value) -> Value:
    items = iteration.items_of(frame, self)
    return items.count(wanted) if is_constant((items, wanted)) else opaque(least=0)


@method("list", "append", ListValue)
def _append(frame: Frame, self: ListValue, item: Value) -> None:
    frame.run.heap.set_items(self, (*self.items, item))


@method("list", "extend __init__", ListValue)
def _extend(frame: Frame, self: ListValue, iterable: Value = ()) -> None:
    frame.run.heap.set_items(self, self.items + iteration.consume(frame, iterable))


@method("list", "insert", ListValue)
def _insert(frame: Frame, self: ListValue, index: Value, item: Value) -> None:
    items = self.items
    index = resolve(index) if isinstance(index, Poly) else index
    if type(index) is int and not has_runs(items[:index] if index >= 0 else items[index:]):
        frame.run.heap.set_items(self, (*items[:index], item, *items[index:]))
    else:
        frame.run.heap.set_items(self, unordered(frame, (*items, item)))


@method("list", "pop", ListValue)
def _pop(frame: Frame, self: ListValue, index: Value = -1) -> Value:
    item = subscripts.get_item(frame, self, index)
    subscripts.set_item(frame, self, index, MISSING)
    return item


@method("list", "remove", ListValue)
def _remove(frame: Frame, self: ListValue, item: Value) -> None:
    subscripts.set_item(frame, self, _index(frame, self, item), MISSING)


@method("list", "copy", ListValue)
def _copy(frame: Frame, self: ListValue) -> Value:
    return frame.run.heap.new_list(self.items)


@method("list", "clear", ListValue)
def _clear(frame: Frame, self: ListValue) -> None:
    frame.run.heap.set_items(self, ())


@method("list", "reverse", ListValue)
def _reverse(frame: Frame, self: ListValue) -> None:
    frame.run.heap.set_items(self, _reversed(frame, self).items)


@method("list", "sort", ListValue)
def _sort(frame: Frame, self: ListValue, *, key: Value = None, reverse: Value = False) -> None:
    frame.run.heap.set_items(self, _sorted(frame, self, key=key, reverse=reverse).items)


@native("_shapecheck.keep_last")
def _keep_last(frame: Frame, queue: Value, items: Items, count: Value) -> None:
    """Fill a deque with as many of the last items as it has room for."""
    if type(count) is int and not has_runs(items):
        items = items[max(len(items) - count, 0) :]
    elif count is not None and items:
        items = (Many(any_of(frame.run, items)),)
    if type(target := payload_of(queue)) is ListValue:
        frame.run.heap.set_items(target, items)


@native("random.shuffle")
def _shuffle(frame: Frame, target: Value) -> None:
    if type(target) is ListValue:
        frame.run.heap.set_items(target, unordered(frame, target.items))


def _new_tuple(frame: Frame, cls: Value, iterable: Value = ()) -> Value:
    if type(cls) is not ClassValue:
        return Unknown()
    instance = classes.allocate(frame.run, cls)
    instance.payload = iteration.consume(frame, iterable)
    return instance


CLASSES["tuple"].cells["__new__"] = Unbound(Native("__new__", _new_tuple), takes_class=False)
