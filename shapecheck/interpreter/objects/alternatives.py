"""Operations whose result has one rank on one path, and another on the other."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.certainty.assumptions import PLURAL_BATCH
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Choice, Derived, ListValue, Value
from shapecheck.rules.silent.origins import shaped_by
from shapecheck.tensors.facts import equal
from shapecheck.tensors.pools import Drawn
from shapecheck.tensors.sizes import Poly, Source, symbols_in
from shapecheck.tensors.tensor import Tensor

JOINING = frozenset({"torch.stack", "torch.cat"})
SQUEEZING = frozenset({"torch.squeeze", "Tensor.squeeze"})
MAX_ALTERNATIVES = 4


def for_each(frame: Frame, listed: Value, join: Callable[[Value], Value]) -> Value:
    """`join` takes the items, with each such item as it is on one of its paths."""
    if type(listed) is not ListValue:
        return join(listed)
    items = iteration.items_of(frame, listed)
    places = [place for place, item in enumerate(items) if _is_either_tensor(item)]
    if not places:
        return join(listed)

    def choose(chosen: tuple[Value, ...], rest: list[int]) -> Value:
        if not rest:
            return join(chosen)

        def take(arm: Value) -> Value:
            return choose((*chosen[: rest[0]], arm, *chosen[rest[0] + 1 :]), rest[1:])

        item = settle(frame.run, chosen[rest[0]])
        if type(item) is not Choice:
            return take(item)
        if _is_by_chance(item.condition.subject):
            yes, no = item.yes, item.no
            return paths.branch(frame, item.condition, lambda: take(yes), lambda: take(no), True)
        return paths.split(frame, item, take)

    return choose(tuple(items), places[:MAX_ALTERNATIVES])


def unit_axes(frame: Frame, value: Value) -> list[Value]:
    """What a bare `squeeze` is meant for, if the first axis counts the steps of an episode."""
    tensor = frame.run.current(value) if type(value) is Tensor else None
    if tensor is None or not tensor.rank or frame.run.presumed:
        return []
    if shaped_by(tensor) in ("nonzero", "argwhere"):
        return []  # one match is as likely as several
    count, *others = tensor.shape
    is_stacked = tensor.origin is not None and tensor.origin.operator == "torch.stack"
    if not (is_stacked or 1 in others) or equal(count, 1) is not None or Poly in map(type, others):
        return []
    if any(part.source is not Source.OPAQUE or part.loss for part in symbols_in(count)):
        return []
    axes = tuple(axis for axis, size in enumerate(others, 1) if size == 1)
    return [axes] if frame.run.assume(PLURAL_BATCH) else []


def _is_either_tensor(item: Value) -> bool:
    return type(item) is Choice and type(item.yes) is Tensor and type(item.no) is Tensor


def _is_by_chance(test: Value) -> bool:
    """Whether it compares a drawn integer with a constant."""
    return (
        type(test) is Derived
        and test.operator in ("==", "<=")
        and all(
            type(part) is int
            or (type(part) is Poly and all(type(s) is Drawn for s in part.symbols))
            for part in test.operands
        )
    )
