"""Loops: unrolled while that teaches something, then widened to a fixed point."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.joins import any_of, same
from shapecheck.interpreter.flow.paths import DEAD, Fork, Junction
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import expressions, statements, variables
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.state.frame import Frame, Guard
from shapecheck.interpreter.values import (
    Condition,
    Items,
    ListValue,
    Role,
    Value,
    is_constant,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import counter
from shapecheck.tensors.tensor import unknown_tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_WHILE_ROUNDS = 256
MAX_EARLY_EXITS = 8
MAX_LAYERS = 128
MAX_WIDENINGS = 5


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

    def loop() -> Value:
        if each(frame, items, one_round, is_edited_from) is DEAD:
            return DEAD
        is_list = type(iterable) is ListValue and not iterable.is_iterator
        if is_list and len(iterable.items) > len(items):  # a queue that its own loop fills
            _widen_over(frame, Many(conditional=True), one_round)
        return statements.execute(frame, node.orelse)

    return Junction(frame).gather(loop)


def _lists_behind(frame: Frame, node: nodes.For, iterable: Value) -> list[tuple[ListValue, Items]]:
    """The lists that a loop reads as it goes, with their items at its start."""
    is_wrapped = type(node.iterable) is nodes.Call and type(node.iterable.function) is nodes.Name
    found = [iterable]
    if is_wrapped and queries.last_name(node.iterable) in ("enumerate", "zip"):
        found = frame.operands[1]
    return [(v, v.items) for v in found if type(v) is ListValue and not v.is_iterator]


def each(
    frame: Frame,
    items: Items,
    one_round: Callable[[Value], Value],
    is_edited_from: Callable[[int], bool],
) -> Value:
    run = frame.run
    start = run.budget.steps
    frame.rounds += 1
    try:
        for place, item in enumerate(items):
            run.budget.spend(1)
            if is_edited_from(place):
                _widen_over(frame, Many(conditional=True), one_round)
                break
            if isinstance(item, Many):
                _widen_over(frame, item, one_round)
            elif place > 1 and _has_unrolled_enough(
                frame, item, start - run.budget.steps, len(items)
            ):
                rest = items[place:]
                counts = all(type(other) is int for other in rest)
                element = counter if counts else any_of(run, rest)
                _widen_over(frame, Many(element), one_round)
                break
            elif one_round(item) is DEAD:
                return DEAD
    finally:
        frame.rounds -= 1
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
        start = frame.run.budget.steps
        for _ in range(MAX_WHILE_ROUNDS):
            frame.run.budget.spend(1)
            if one_round() is DEAD:
                return DEAD
            if exit.arrivals or _has_unrolled_enough(frame, 0, start - frame.run.budget.steps):
                break
        widen(frame, one_round, trusted=True)
        return DEAD

    frame.rounds += 1
    try:
        return exit.gather(loop)
    finally:
        frame.rounds -= 1


def widen(frame: Frame, one_round: Callable[[], Value], trusted: bool) -> None:
    """Make the state stand for any number of further rounds, none included."""
    run = frame.run
    widener = Widener(run)
    guards = paths.count_guards(frame) + 1
    for attempt in range(MAX_WIDENINGS):
        found = len(run.verdicts.failures)
        with Fork(frame) as fork:
            path = fork.follow(Guard(Condition(Unknown(from_caller=trusted)), trusted), one_round)
            if paths.has_ended(path):
                return
            widener.facts = {}, paths.facts_of(run, path.writes)
            writes = paths.join_writes(widener, {}, path.writes)
            changed = [w for w in writes.values() if paths.is_news(w[0], w[1])]
            if attempt == MAX_WIDENINGS - 1:
                writes |= {(id(c), key): (c, key, _anything(c.role)) for c, key, _ in changed}
            fork.finish(writes)
        if not changed:
            return
        # This round paired early state with any element, which a branch inside may rule out.
        run.verdicts.failures[found:] = [
            pair for pair in run.verdicts.failures[found:] if pair[1] <= guards
        ]


def _widen_over(frame: Frame, many: Many, one_round: Callable[[Value], Value]) -> None:
    widen(frame, lambda: one_round(many.element()), trusted=not many.conditional)


def _has_unrolled_enough(frame: Frame, item: Value, spent: int, count: int = 0) -> bool:
    if sum(len(junction.arrivals) for junction in frame.junctions) > MAX_EARLY_EXITS:
        return True
    if spent <= budgets.STEPS_TO_UNROLL:
        return False
    if count > MAX_LAYERS and is_constant(item):
        return True  # it fills a table, as of relative positions
    builds = any(f.function and f.function.node.name == "__init__" for f in frame.chain())
    return spent > budgets.STEPS_TO_UNROLL_OBJECTS or (
        type(item) is int and not builds and _trains(frame)
    )


def _trains(frame: Frame) -> bool:
    """Whether this loop runs outside any layer, where its rounds are epochs and not layers."""
    return not any(f.function and f.function.node.name == "forward" for f in frame.chain())


def _anything(role: Role) -> Value:
    if role is Role.SEQUENCE:
        return (Many(),)
    return unknown_tensor() if role is Role.TENSORS else Unknown()
