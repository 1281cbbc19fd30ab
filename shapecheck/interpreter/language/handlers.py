"""Exceptions: `try`, `with`, and the errors that Python itself raises."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import Joiner
from shapecheck.interpreter.flow.paths import DEAD, Fork
from shapecheck.interpreter.language import expressions, statements, variables
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame, Guard, Path, RaisedError, Writes
from shapecheck.interpreter.values import (
    Choice,
    ClassValue,
    Condition,
    External,
    FunctionValue,
    Instance,
    Value,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

ANY_EXCEPTION = "BaseException"
VALUE_ERRORS = frozenset({"BaseException", "Exception", "RuntimeError"})
# Context managers from these libraries let exceptions through, unless their name says otherwise.
TRANSPARENT_LIBRARIES = frozenset({"builtins", "numpy", "tempfile", "torch", "warnings"})
SWALLOWING_WORDS = ("raises", "Raises", "suppress")


def run_try(frame: Frame, node: nodes.Try) -> Value:
    try:
        result = (
            _try_handlers(frame, node) if node.handlers else statements.execute(frame, node.body)
        )
    except RaisedError:
        if statements.execute(frame, node.final) is DEAD:
            return DEAD
        raise
    return DEAD if statements.execute(frame, node.final) is DEAD else result


def _try_handlers(frame: Frame, node: nodes.Try) -> Value:
    run = frame.run
    caught = [_caught_by(frame, handler) for handler in node.handlers]
    recovering = [
        pair for pair in zip(node.handlers, caught, strict=True) if not _always_raises(pair[0])
    ]

    def body() -> Value:
        run.verdicts.handlers.append(
            (frame, frozenset().union(*(names for _, names in recovering)))
        )
        try:
            return statements.execute(frame, node.body)
        finally:
            run.verdicts.handlers.pop()

    if not recovering:
        return DEAD if body() is DEAD else statements.execute(frame, node.orelse)
    worked = Condition(Unknown())
    hazards, operations = run.verdicts.hazards, run.tensors.operations
    with Fork(frame) as fork:
        waiting = {id(junction): len(junction.arrivals) for junction in frame.junctions}
        attempt, stopped = _follow_partly(fork, worked, body)
        raised = attempt.value if isinstance(attempt.value, RaisedError) else None
        is_certain = run.verdicts.hazards == hazards + (raised is not None)
        if raised is None and run.tensors.operations > operations:  # values and memory can fail too
            is_certain &= all(names.isdisjoint(VALUE_ERRORS) for _, names in recovering)
        if not is_certain:
            _distrust_new_arrivals(frame, waiting)
        fork.finish(attempt.writes if is_certain or raised else {})
    if raised is not None:
        matching = [handler for handler, names in recovering if _matches(raised.value, names)]
        if not matching:
            raise raised
        return _recover(frame, matching[0], muted=not is_certain)
    if is_certain:
        return DEAD if attempt.value is DEAD else statements.execute(frame, node.orelse)

    def succeed() -> Value:
        paths.apply(run, attempt.writes)
        return DEAD if attempt.value is DEAD else statements.execute(frame, node.orelse)

    def fail() -> Value:
        paths.apply(run, stopped)
        return _recover_somehow(frame, [handler for handler, _ in recovering])

    return paths.branch(frame, worked, succeed, fail, trusted=True)


def _follow_partly(
    fork: Fork, condition: Condition, block: Callable[[], Value]
) -> tuple[Path, Writes]:
    """A block's path, and the writes that stand for its stopping anywhere."""
    run = fork.run
    stopped: Writes = {}

    def watched() -> Value:
        try:
            return block()
        finally:
            if run.budget.steps > 0:
                stopped.update(paths.states_passed(run.heap.trail[fork.mark :], Joiner(run)))

    return fork.follow(Guard(condition, trusted=True), watched), stopped


def _distrust_new_arrivals(frame: Frame, waiting: dict[int, int]) -> None:
    for junction in frame.junctions:
        for path in junction.arrivals[waiting[id(junction)] :]:
            path.guard = path.guard and path.guard._replace(trusted=False)


def _recover_somehow(frame: Frame, choices: list[nodes.Handler]) -> Value:
    def first() -> Value:
        return _recover(frame, choices[0], muted=True)

    if len(choices) == 1:
        return first()
    return paths.branch(
        frame, Condition(Unknown()), first, lambda: _recover_somehow(frame, choices[1:])
    )


def _recover(frame: Frame, handler: nodes.Handler, muted: bool) -> Value:
    if handler.name:
        variables.store(frame, handler.name, Unknown())
    with frame.run.verdicts.muted(muted):
        return statements.execute(frame, handler.body)


def _caught_by(frame: Frame, handler: nodes.Handler) -> frozenset[str]:
    value = handler.kind and expressions.evaluate(frame, handler.kind)
    classes = value if isinstance(value, tuple) else (value,)
    return frozenset(cls.name if isinstance(cls, ClassValue) else ANY_EXCEPTION for cls in classes)


def _always_raises(handler: nodes.Handler) -> bool:
    is_simple = all(isinstance(s, nodes.Evaluate | nodes.Assign) for s in handler.body[:-1])
    return is_simple and any(isinstance(last, nodes.Raise) for last in handler.body[-1:])


def _matches(raised: Value, caught: frozenset[str]) -> bool:
    cls = raised.cls if isinstance(raised, Instance) else raised
    if not isinstance(cls, ClassValue) or cls.is_open:
        return True
    return any(base.name in caught for base in cls.mro)


def run_with(frame: Frame, node: nodes.With) -> Value:
    run = frame.run
    managers = []
    for expression, target in node.items:
        manager = expressions.evaluate(frame, expression)
        managers.append(manager)
        frame.node = expression
        is_object = isinstance(manager, Instance)
        entered = calls.call_method(frame, manager, "__enter__") if is_object else Unknown()
        if target is not None:
            variables.assign(frame, target, entered)
    kinds = [kind for manager in managers for kind in _possible_managers(frame, manager)]
    swallows = not all(map(_is_transparent, kinds))
    autocast = any(isinstance(kind, External) and "autocast" in kind.path for kind in kinds)
    warns = any("warns" in (queries.last_name(item) or "").lower() for item, _ in node.items)
    run.autocast += autocast
    try:
        with run.verdicts.muted(warns):
            result = (
                _swallowing(frame, node.body) if swallows else statements.execute(frame, node.body)
            )
    finally:
        run.autocast -= autocast
    for manager in reversed(managers):
        if isinstance(manager, Instance):
            calls.call_method(frame, manager, "__exit__", None, None, None)
    return result


def _swallowing(frame: Frame, body: list[nodes.Statement]) -> Value:
    """Run a block that may stop anywhere, with the code after it going on."""
    run = frame.run
    hazards = run.verdicts.hazards
    run.verdicts.handlers.append((frame, frozenset({ANY_EXCEPTION})))
    try:
        with Fork(frame) as fork:
            block = partial(statements.execute, frame, body)
            path, stopped = _follow_partly(fork, Condition(Unknown()), block)
            fork.finish(path.writes if run.verdicts.hazards == hazards else stopped)
    finally:
        run.verdicts.handlers.pop()
    return DEAD if path.value is DEAD else None


def _possible_managers(frame: Frame, manager: Value) -> list[Value]:
    manager = settle(frame.run, manager)
    if isinstance(manager, Choice):
        return _possible_managers(frame, manager.yes) + _possible_managers(frame, manager.no)
    return [manager]


def _is_transparent(manager: Value) -> bool:
    if isinstance(manager, External):
        is_listed = manager.path.partition(".")[0] in TRANSPARENT_LIBRARIES
        return is_listed and not any(word in manager.path for word in SWALLOWING_WORDS)
    exit = manager.cls.lookup("__exit__") if isinstance(manager, Instance) else None
    return isinstance(exit, FunctionValue) and queries.returns_nothing(exit.node)
