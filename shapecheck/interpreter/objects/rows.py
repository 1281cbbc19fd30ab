"""Any one row of a table that is kept as a list of lists or dicts."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    DictValue,
    Items,
    ListValue,
    Value,
    has_runs,
    is_number,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.pools import Pool, draw, span_of
from shapecheck.tensors.unknowns import Many, Unknown

MAX_NESTING = 6
MAX_FIELDS = 8
_READING = frozenset("append enumerate len list np numpy print sum torch tuple zip".split())
_CHANGING = queries.MUTATORS | {"shuffle"}


def any_row(frame: Frame, items: Items, is_fair: bool = False) -> Value:
    """A copy of any one item, with what all of them share. If fair, each comes up in time."""
    return _shared(frame, [i.element() if isinstance(i, Many) else i for i in items], 0, is_fair)


def are_rows(items: Items) -> bool:
    """Empty ones are rather buckets, which are yet to be filled."""
    rows = (item.element() if isinstance(item, Many) else item for item in items)
    return bool(items) and all(
        (type(row) is ListValue and row.items and not row.is_iterator)
        or (type(row) is DictValue and row.cells and not row.is_set)
        for row in rows
    )


def is_only_read(frame: Frame) -> bool:
    """Whether the subscript in progress gives a value that this function does not change."""
    source, node = frame.module.source, frame.node
    if type(node) is not nodes.Subscript or source.is_prelude or frame.run.presumed:
        return False
    takers = (f for f in frame.chain() if not f.function or f.function.node.name != "__getitem__")
    is_item = next(takers, frame).module.source.is_prelude
    return node not in _changed(source, frame.function and frame.function.node, is_item)


@queries.kept
def _changed(source: SourceModule, scope: object, is_item: bool) -> set[nodes.Node]:
    """The expressions whose values a scope may change, directly or under a name."""
    body = scope.body if isinstance(scope, nodes.Function) else source.tree.body
    statements = list(queries.statements_in(body))
    owners: list[nodes.Node] = []
    for statement in statements:
        targets = queries.targets_of(statement)
        owners += (t.value for t in targets if type(t) is nodes.Subscript)
        owners += targets if type(statement) is nodes.Augmented else ()
    for call in queries.walk(body):
        if type(call) is nodes.Call and queries.last_name(call) in _CHANGING:
            is_shuffle = queries.last_name(call) == "shuffle"
            owners += call.args[:1] if is_shuffle else [getattr(call.function, "value", call)]
    handed = list(_handed_on(body, is_item))
    changed = {*queries.walk(owners), *handed}
    names = {*map(queries.root_name, owners), *(n.name for n in handed if type(n) is nodes.Name)}
    for statement in statements:
        if not names.isdisjoint(queries.bound_names(statement)):
            changed.add(getattr(statement, "value", statement))
    return changed


def _handed_on(body: list[nodes.Statement], is_item: bool) -> Iterator[nodes.Node]:
    """What other code gets, unless that is a library, or a loader that takes an item."""
    for node in queries.walk(body):
        if type(node) is nodes.Return and node.value and not is_item:
            yield node.value
        elif type(node) is nodes.Call:
            names = queries.root_name(node.function), queries.last_name(node)
            if _READING.isdisjoint(names):
                yield from (*node.args, *(value for _, value in node.keywords))


def _shared(frame: Frame, values: list[Value], depth: int, is_fair: bool) -> Value:
    run = frame.run
    values = list({id(value): settle(run, value) for value in values}.values())
    run.budget.spend(len(values) >> 4)
    if not values or depth > MAX_NESTING:
        return Unknown()
    first = values[0]
    if all(type(v) is DictValue and v.cells.keys() == first.cells.keys() for v in values):
        columns = {key: [value.cells[key] for value in values] for key in first.cells}
        return run.heap.new_dict(
            {k: _shared(frame, v, depth + 1, is_fair) for k, v in columns.items()}
        )
    if all(type(value) is ListValue for value in values):
        parts = [i.element() if isinstance(i, Many) else i for v in values for i in v.items]
        is_even = all(len(v.items) == len(first.items) and not has_runs(v.items) for v in values)
        if is_even and len(first.items) <= MAX_FIELDS and not all(map(is_number, parts)):
            fields = _shared(frame, [value.items for value in values], depth, is_fair)
            return run.heap.new_list(fields)
        item = _shared(frame, parts, depth + 1, is_fair)
        return run.heap.new_list((item,) * len(first.items) if is_even else (Many(lambda: item),))
    if all(type(v) is tuple and len(v) == len(first) and not has_runs(v) for v in values):
        return tuple(
            _shared(frame, list(part), depth + 1, is_fair) for part in zip(*values, strict=True)
        )
    if (
        is_fair
        and depth
        and all(type(value) is int for value in values)
        and min(values) < max(values)
    ):
        return draw(Pool((span_of(values),)))
    if any(isinstance(value, ListValue | DictValue) for value in values):
        return Unknown()
    return any_of(run, values)()
