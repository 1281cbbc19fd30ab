"""Loops: unrolled while that teaches something, then widened to a fixed point."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.joins import any_of, same
from shapecheck.interpreter.flow.paths import DEAD, Junction
from shapecheck.interpreter.language import expressions, rounds, statements, variables
from shapecheck.interpreter.language.further_rounds import widen
from shapecheck.interpreter.language.leaving import Unrolling, counts
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.remembering import repeats
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    Condition,
    Items,
    ListValue,
    Value,
    has_runs,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import counter
from shapecheck.tensors.unknowns import Many, Unknown

MAX_WHILE_ROUNDS = 256


def run_for(frame: Frame, node: nodes.For) -> Value:
    iterable = expressions.evaluate(frame, node.iterable)
    frame.node = node.iterable
    sources = _lists_behind(frame, node, iterable)
    items = iteration.consume(frame, iterable)

    def is_edited_from(place: int) -> bool:
        for source, before in sources:
            if source.items is not before:
                frame.run.budget.spend(len(before) >> 4)
                if not same(source.items[place : len(before)], before[place:]):
                    return True
        return False

    def one_round(item: Value) -> Value:
        variables.assign(frame, node.target, item)
        return Junction(frame).gather(lambda: statements.execute(frame, node.body))

    def first_round() -> Value:
        return one_round((0, *items[0].element()[1:]))

    def loop() -> Value:
        if _hides_first_round(frame, node, items):
            is_filled = Condition(Unknown(from_caller=True))
            paths.branch(frame, is_filled, first_round, lambda: None, True, is_assumed=False)
        if each(frame, node, items, one_round, is_edited_from) is DEAD:
            return DEAD
        is_list = type(iterable) is ListValue and not iterable.is_iterator
        if is_list and len(iterable.items) > len(items):  # a queue that its own loop fills
            _widen_over(Unrolling(frame, node), Many(conditional=True), one_round)
        return statements.execute(frame, node.orelse)

    return Junction(frame).gather(loop)


def _hides_first_round(frame: Frame, node: nodes.For, items: Items) -> bool:
    """Whether what the loop does only at index 0 would lie under an undecided condition."""
    first = items[0] if items else None
    if not isinstance(first, Many) or first.conditional or frame.run.presumed:
        return False
    return rounds.asks_for_first(frame.module.source, node) and type(first.element()) is tuple


def _lists_behind(frame: Frame, node: nodes.For, iterable: Value) -> list[tuple[ListValue, Items]]:
    """The lists that a loop reads as it goes, with their items at its start."""
    is_wrapped = type(node.iterable) is nodes.Call and type(node.iterable.function) is nodes.Name
    found = [iterable]
    if is_wrapped and queries.last_name(node.iterable) in ("enumerate", "zip"):
        found = frame.operands[1]
    return [(v, v.items) for v in found if type(v) is ListValue and not v.is_iterator]


def each(
    frame: Frame,
    node: nodes.For,
    items: Items,
    one_round: Callable[[Value], Value],
    is_edited_from: Callable[[int], bool],
) -> Value:
    run = frame.run
    unrolling, is_hasty = Unrolling(frame, node, len(items)), True
    with repeats.looping(frame):
        usual = unrolling.usual_round(items)
        if usual and _widen_over(unrolling, usual, one_round, is_early=True):
            return None
        for place, item in enumerate(items):
            run.budget.spend(1)
            if is_edited_from(place):
                _widen_over(unrolling, Many(conditional=True), one_round)
                break
            if isinstance(item, Many):
                _widen_over(unrolling, item, one_round)
                continue
            is_enough = place > 0 and unrolling.is_enough(item)
            is_due = is_enough and place > 1
            may_hurry = is_hasty and type(item) is int and 0 < place < len(items) - 1
            if is_due or (may_hurry and (is_enough or unrolling.is_repetitive())):
                rest = items[place:]
                element = counter if all(map(counts, rest)) else any_of(run, rest)
                if _widen_over(unrolling, Many(element), one_round, is_early=not is_due):
                    break
                is_hasty = False
            may_widen = place == 0 and len(items) > 1 and (type(item) is int or has_runs(items))
            result = unrolling.watched(partial(one_round, item)) if may_widen else one_round(item)
            if result is DEAD:
                return DEAD
    return None


def run_while(frame: Frame, node: nodes.While) -> Value:
    exit = Junction(frame)

    def leave() -> Value:
        if statements.execute(frame, node.orelse) is not DEAD:
            exit.arrive(None)
        return DEAD

    def one_round() -> Value:
        body = partial(Junction(frame).gather, lambda: statements.execute(frame, node.body))
        return expressions.choose(frame, expressions.evaluate(frame, node.test), body, leave)

    def loop() -> Value:
        unrolling, is_hasty = Unrolling(frame, node), True
        for place in range(MAX_WHILE_ROUNDS):
            frame.run.budget.spend(1)
            if (one_round() if place else unrolling.watched(one_round)) is DEAD:
                return DEAD
            is_endless = frame.yields is not None and has_runs(frame.yields.items)
            if exit.arrivals or is_endless or unrolling.is_enough(0):
                break
            if is_hasty and unrolling.is_repetitive():
                if widen(unrolling, one_round, trusted=True, is_early=True):
                    return DEAD
                is_hasty = False
        widen(unrolling, one_round, trusted=True)
        return DEAD

    with repeats.looping(frame):
        return exit.gather(loop)


def _widen_over(
    unrolling: Unrolling, many: Many, one_round: Callable[[Value], Value], is_early: bool = False
) -> bool:
    return widen(unrolling, lambda: one_round(many.element()), not many.conditional, is_early)
