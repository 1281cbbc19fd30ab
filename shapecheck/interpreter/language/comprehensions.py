"""Comprehensions and generator expressions, which are evaluated at once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter.flow import paths, renewal, trust
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import expressions, variables
from shapecheck.interpreter.objects import iteration, mappings, truthiness
from shapecheck.interpreter.state.frame import Frame, Guard
from shapecheck.interpreter.values import MAX_ITEMS, Condition, Items, Role, Value
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import next_birth
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

_ENCLOSED = "<comprehension>"


def comprehend(frame: Frame, node: nodes.Comprehension) -> Value:
    run = frame.run
    first = expressions.evaluate(frame, node.clauses[0].iterable)
    enclosing_cells = frame.cells
    # The same frame goes on with new variables, so that the call stack gains nothing.
    closure = Frame(run, frame.module, enclosing_cells, frame.outer, None)
    closure.function = frame.function
    saved = frame.outer, frame.declared
    frame.cells = run.heap.new_cells(Role.VARIABLES, {_ENCLOSED: True})
    frame.outer, frame.declared = closure, None
    frame.rounds += 1
    try:
        items = tuple(_clause(frame, node, 0, first))
    finally:
        frame.rounds -= 1
        frame.cells = enclosing_cells
        frame.outer, frame.declared = saved
    if node.kind == "dict":
        return mappings.from_pairs(frame, items)
    if node.kind == "set":
        return mappings.new_set(frame, items)
    return run.heap.new_list(items, is_iterator=node.kind == "generator")


def enclosing(frame: Frame) -> Frame:
    """The scope around any comprehensions in progress."""
    while _ENCLOSED in frame.cells and frame.outer is not None:
        frame = frame.outer
    return frame


def closure_of(frame: Frame) -> Frame:
    """The scope that a function defined now keeps, which outlives a comprehension in progress."""
    if _ENCLOSED not in frame.cells:
        return frame
    return Frame(frame.run, frame.module, frame.cells, frame.outer, None)


def _clause(frame: Frame, node: nodes.Comprehension, level: int, iterable: Value) -> list[Value]:
    def produce(item: Value) -> list[Value]:
        variables.assign(frame, node.clauses[level].target, item)
        return _filtered(frame, node, level, 0)

    frame.node = node.clauses[level].iterable
    return gather(frame, iteration.consume(frame, iterable), produce)


def _filtered(frame: Frame, node: nodes.Comprehension, level: int, position: int) -> list[Value]:
    tests = node.clauses[level].tests
    if position == len(tests):
        if level + 1 == len(node.clauses):
            return [expressions.evaluate(frame, node.element)]
        inner = expressions.evaluate(frame, node.clauses[level + 1].iterable)
        return _clause(frame, node, level + 1, inner)
    rest = partial(_filtered, frame, node, level, position + 1)
    answer = truthiness.test(frame, expressions.evaluate(frame, tests[position]))
    if isinstance(answer, bool):
        return rest() if answer else []
    return _perhaps(frame, trust.guards_for(frame, answer)[0], rest, conditional=True)


def gather(frame: Frame, items: Items, produce: Callable[[Value], list[Value]]) -> list[Value]:
    """All that `produce` gives for the items."""

    def for_some(many: Many) -> list[Value]:
        guard = Guard(Condition(Unknown()), trusted=not many.conditional)
        birth = next_birth()
        element = many.element()
        runs = _perhaps(frame, guard, lambda: produce(element), many.conditional)
        if type(element) is Tensor and not renewal.is_younger(element, birth):
            return runs
        return [renewal.with_own_sizes(frame.run, run, birth) for run in runs]

    produced: list[Value] = []
    for item in items:
        frame.run.budget.spend(1)
        if len(produced) > MAX_ITEMS:
            return [*produced[:2], Many()]
        produced += for_some(item) if isinstance(item, Many) else produce(item)
    return produced


def _perhaps(
    frame: Frame, guard: Guard, produce: Callable[[], list[Value]], conditional: bool
) -> list[Value]:
    """A run of what `produce` gives, which may happen any number of times."""
    with paths.Fork(frame) as fork:
        path = fork.follow(guard, produce)
        if paths.has_ended(path):
            return []
        widener = Widener(frame.run)
        fork.finish(paths.join_writes(widener, {}, path.writes))
    return [Many(any_of(frame.run, path.value), conditional)] if path.value else []
