"""One state that stands for every further round of a loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from shapecheck.interpreter.flow.conditions import is_present, without_absence
from shapecheck.interpreter.flow.joins import Joiner, blurred, may_be_none, same, unless_none
from shapecheck.interpreter.flow.trust import is_count
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    Condition,
    DictValue,
    Instance,
    Items,
    ListValue,
    Role,
    Value,
    is_number,
    is_record,
    kind_of,
)
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, Size, counter, opaque
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Many, Number, Unknown

T = TypeVar("T")

MAX_OBJECT_DEPTH = 12


class Widener(Joiner):
    """Joins a loop's earlier state, on the left, with its next one, so that the state settles.

    It returns the left value itself once that stands for the right one too.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.general: set[object] = set()  # what this loop made, which stands for anything
        self.summaries: dict[Many, Value] = {}
        self.depth = 0

    def cell(self, role: Role, key: Any, left: Value, right: Value) -> Value:
        if role is Role.FACTS:
            return MISSING if type(key) is type and not same(left, right) else left
        if type(left) is Choice and not is_present(left):
            old = without_absence(left)
            value = old if right is MISSING else self.value(old, without_absence(right))
            return left if value is old else Choice(self.condition, MISSING, value)
        if left is MISSING and role is Role.CONTENTS:
            right = without_absence(right)
        if right is MISSING and role is Role.CONTENTS and key != OPEN:
            left, right = right, left
        return super().cell(role, key, left, right)

    def distinct(self, left: Value, right: Value) -> Value:
        if isinstance(left, Unknown) and left in self.general:
            fits = is_number(right) and left.kind in (None, kind_of(right))
            if fits or not isinstance(left, Number):
                return left
        elif isinstance(left, Poly) and left in self.general and _are_integers(right):
            return left
        elif type(right) is Choice and _are_alike_lists(left, right):
            return self.value(self.value(left, right.yes), right.no)  # as of a restarted loader
        elif type(left) is Choice and _are_alike_lists(left, right):
            return self.value(self.value(left.yes, left.no), right)
        elif type(left) is type(right) and self.depth < MAX_OBJECT_DEPTH:
            self.depth += 1
            merged = self._objects(left, right)
            self.depth -= 1
            if merged is not None:
                return merged
        general = counter() if _are_integers(left, right) else blurred(left, right)
        self.general.add(general)
        return general

    def _objects(self, left: Value, right: Value) -> Value | None:
        """Objects of one kind that each round makes anew are described by one such object."""
        self.run.budget.spend(1)
        if isinstance(left, ListValue):
            items = self.items(left.items, right.items)
            return (
                left if same(items, left.items) else self.run.heap.new_list(items, left.is_iterator)
            )
        if isinstance(left, DictValue) or (
            isinstance(left, Instance) and left.cls is right.cls and left.payload is None
        ):
            before, after = left.cells, right.cells
            cells = {
                key: self.cell(
                    Role.CONTENTS, key, before.get(key, MISSING), after.get(key, MISSING)
                )
                for key in {**before, **after}
            }
            if all(same(value, before.get(key, MISSING)) for key, value in cells.items()):
                return left
            if isinstance(left, DictValue):
                return self.run.heap.new_dict(cells, left.is_set)
            return Instance(left.cls, self.run.heap.new_cells(Role.CONTENTS, cells))
        return None

    def run_of(self, left: Items, right: Items) -> Many:
        first, *others = (*left, *right)
        start = element = first
        if isinstance(first, Many):
            start = element = self.summaries[first] if first in self.summaries else first.element()
        for other in others:
            if other is not first and type(element) is not Unknown:
                element = self._slot(element, other.element() if isinstance(other, Many) else other)
        conditional = any(isinstance(item, Many) and item.conditional for item in (first, *others))
        if left == (first,) and isinstance(first, Many) and element is start:
            return first
        if type(element) is Unknown:
            many = Many(partial(Unknown, loss=element.loss), conditional)
        else:
            many = Many(partial(self._fresh, element), conditional)
        self.summaries[many] = element
        return many

    def _slot(self, left: Value, right: Value) -> Value:
        """A list's item, which may be a None that waits to be replaced, as in a ring buffer."""
        if not (may_be_none(left) or may_be_none(right)):
            return self.value(left, right)
        filled = unless_none(self, left, right)
        is_optional = type(left) is Choice and left.yes is None
        if filled is None or (is_optional and filled is left.no):
            return left
        return filled if type(filled) is Unknown else Choice(Condition(Unknown()), None, filled)

    def _fresh(self, element: Value) -> Value:
        """Sizes that vary from round to round are not shared by the elements of a run."""
        if type(element) is Choice and element.yes is None:
            return Choice(Condition(Unknown()), None, self._fresh(element.no))
        if type(element) is tuple:
            return tuple(map(self._fresh, element))
        if is_record(element):
            return Instance(element.cls, element.cells, self._fresh(element.payload))
        if type(element) is Tensor and not self.general.isdisjoint(element.dims):
            dims = [
                size
                if size not in self.general
                else Lead()
                if isinstance(size, Lead)
                else opaque(0)
                for size in element.dims
            ]
            fresh = element.new(dims, layout=OPAQUE if element.layout.options else element.layout)
            fresh.loss = element.loss
            return fresh
        return element

    def lead(self, left: Dims, tail: int) -> Lead:
        if len(left) == tail + 1 and isinstance(left[0], Lead) and left[0] in self.general:
            return left[0]
        self.general.add(lead := Lead())
        return lead

    def size(self, left: Size, right: Size) -> Size:
        if left == right or left in self.general:
            return left
        if self._under(self.facts[1], resolve, left - right) == 0:
            return left
        self.general.add(general := opaque(least=0))
        return general

    def _valid_for_both(self, left: T, right: T, resolved: Callable[[T], T]) -> T | None:
        facts = self.facts[1]
        holds = self._under(facts, resolved, left) == self._under(facts, resolved, right)
        return left if holds else None


def _are_integers(*values: Value) -> bool:
    return all(type(value) is Poly or _is_tally(value) for value in values)


def _is_tally(value: Value) -> bool:
    """Whether it is a count on every path, as one is that only some rounds raise."""
    if type(value) is Choice:
        return _is_tally(value.yes) and _is_tally(value.no)
    return type(value) is int or is_count(value)


def _are_alike_lists(*values: Value) -> bool:
    """Whether on every path they are all lists, or all iterators."""
    kinds = {arm.is_iterator if type(arm) is ListValue else None for arm in _arms(values)}
    return len(kinds) == 1 and None not in kinds


def _arms(values: Items) -> Iterator[Value]:
    for value in values:
        yield from _arms((value.yes, value.no)) if type(value) is Choice else (value,)
