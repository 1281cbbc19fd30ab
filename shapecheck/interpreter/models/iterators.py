"""`itertools`, and the functions of `random` that pick items."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable

from shapecheck.interpreter.flow.joins import MAX_CHOICE_DEPTH, any_of
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import comprehensions
from shapecheck.interpreter.models.sequences import iterator, operation
from shapecheck.interpreter.objects import arithmetic, calls, iteration, rows, subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.heap import bounded
from shapecheck.interpreter.values import MAX_ITEMS, Items, Value, has_runs, size_of
from shapecheck.interpreter.values.table import native
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.unknowns import Many, Unknown

KNOWN_OF_ENDLESS = 12  # the first items of an endless iterator, which `zip` or `next` may take
MAX_ROW_LENGTH = 16


@native("itertools.chain")
def _chain(frame: Frame, *iterables: Value) -> Value:
    return _flatten(frame, iterables)


@native("itertools.chain.from_iterable")
def _flatten(frame: Frame, iterables: Value) -> Value:
    parts = iteration.consume(frame, iterables)
    items = comprehensions.gather(frame, parts, lambda part: [*iteration.consume(frame, part)])
    return iterator(frame, bounded(tuple(items)))


@native("itertools.repeat")
def _repeat(frame: Frame, item: Value, times: Value = None) -> Value:
    if times is None:
        return iterator(frame, (*[item] * KNOWN_OF_ENDLESS, Many(lambda: item)))
    return iterator(frame, arithmetic.repeated(frame, (item,), times))


@native("itertools.count")
def _count(frame: Frame, start: Value = 0, step: Value = 1) -> Value:
    if type(start) is not int or type(step) is not int:
        return Unknown()
    first = (start + step * place for place in range(KNOWN_OF_ENDLESS))
    return iterator(frame, (*first, Many(lambda: opaque(least=None))))


@native("itertools.cycle")
def _cycle(frame: Frame, iterable: Value) -> Value:
    items = iteration.consume(frame, iterable)
    if has_runs(items):  # as of a loader, whose batches are alike
        return iterator(frame, (*items, Widener(frame.run).run_of(items[:1], items[1:])))
    return iterator(frame, (*items, Many(any_of(frame.run, items))))


@native("itertools.islice")
def _islice(frame: Frame, iterable: Value, first: Value, *rest: Value) -> Value:
    items = iteration.consume(frame, iterable)
    return iterator(frame, subscripts.of_items(frame, items, slice(first, *rest[:2])))


@native("itertools.starmap")
def _starmap(frame: Frame, function: Value, iterable: Value) -> Value:
    def apply(row: Value) -> list[Value]:
        return [calls.call(frame, function, list(iteration.items_of(frame, row)), {})]

    items = iteration.consume(frame, iterable)
    return iterator(frame, tuple(comprehensions.gather(frame, items, apply)))


@native("itertools.accumulate")
def _accumulate(
    frame: Frame, iterable: Value, func: Value = None, *, initial: Value = None
) -> Value:
    function = func or operation("+")

    def add(total: Value, item: Value) -> Value:
        return calls.call(frame, function, [total, item], {})

    return _on_host(frame, lambda i: itertools.accumulate(i, add, initial=initial), iterable)


@native("itertools.pairwise")
def _pairwise(frame: Frame, iterable: Value) -> Value:
    return _on_host(frame, itertools.pairwise, iterable)


@native("itertools.zip_longest")
def _zip_longest(frame: Frame, *iterables: Value, fillvalue: Value = None) -> Value:
    return _on_host(frame, lambda *c: itertools.zip_longest(*c, fillvalue=fillvalue), *iterables)


@native("itertools.product")
def _product(frame: Frame, *iterables: Value, repeat: Value = 1) -> Value:
    if type(repeat) is not int or not 0 <= repeat * max(len(iterables), 1) <= MAX_ROW_LENGTH:
        return Unknown()
    return _on_host(frame, lambda *columns: itertools.product(*columns, repeat=repeat), *iterables)


def _selections(name: str) -> None:
    @native(f"itertools.{name}")
    def select(frame: Frame, iterable: Value, r: Value = None) -> Value:
        count = iteration.length_of(frame, iterable) if r is None else r
        if type(count) is not int or not 0 <= count <= MAX_ROW_LENGTH:
            return Unknown()
        items = iteration.consume(frame, iterable)
        if has_runs(items):
            element = any_of(frame.run, items)
            row = Many(lambda: tuple(element() for _ in range(count)), conditional=len(items) > 2)
            return iterator(frame, (row,))
        return _on_host(frame, lambda items: getattr(itertools, name)(items, count), items)


_selections("combinations")
_selections("permutations")


def _on_host(frame: Frame, function: Callable[..., Iterable[Value]], *iterables: Value) -> Value:
    columns: list[Items] = [iteration.consume(frame, iterable) for iterable in iterables]
    if any(map(has_runs, columns)):
        return Unknown()
    return iterator(frame, tuple(itertools.islice(function(*columns), MAX_ITEMS + 1)))


@native("random.choice")
def _choice(frame: Frame, seq: Value) -> Value:
    return _any_item(frame, seq)()


def _any_item(frame: Frame, population: Value) -> Callable[[], Value]:
    items = iteration.items_of(frame, population)
    if len(items) > MAX_CHOICE_DEPTH + 1 and rows.are_rows(items):
        row = rows.any_row(frame, items)
        return lambda: rows.any_row(frame, (row,))
    return any_of(frame.run, items)


@native("random.choices")
def _choices(
    frame: Frame, population: Value, weights: Value = None, *, k: Value = 1, **others: Value
) -> Value:
    return _sample(frame, population, k)


@native("random.sample")
def _sample(frame: Frame, population: Value, k: Value) -> Value:
    element, count = _any_item(frame, population), size_of(k)
    if type(count) is not int or count > MAX_ITEMS:
        return frame.run.heap.new_list((Many(element),))
    frame.run.budget.spend(max(count, 0))
    return frame.run.heap.new_list(tuple(element() for _ in range(count)))
