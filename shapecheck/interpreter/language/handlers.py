"""The `try` statement."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.joins import Joiner
from shapecheck.interpreter.flow.paths import DEAD, Fork
from shapecheck.interpreter.language import expressions, statements, variables
from shapecheck.interpreter.state.frame import Frame, Guard, Path, RaisedError, Writes
from shapecheck.interpreter.values import (
    ClassValue,
    Condition,
    External,
    Instance,
    Value,
)
from shapecheck.interpreter.verdicts.exceptions import SHAPE_ERRORS
from shapecheck.interpreter.verdicts.passing_on import only_shows, passes_on
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

ANY_EXCEPTION = "BaseException"
LIBRARY_ERROR = "<library>"
VALUE_ERRORS = frozenset({"BaseException", "Exception", "RuntimeError", LIBRARY_ERROR})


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

    def is_fatal(handler: nodes.Handler) -> bool:
        return passes_on(handler) or (not frame.rounds and only_shows(handler, node.body))

    swallowed = frozenset().union(
        *(names - SHAPE_ERRORS if is_fatal(handler) else names for handler, names in recovering)
    )

    def body() -> Value:
        run.verdicts.handlers.append((frame, swallowed))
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
        attempt, stopped = follow_partly(fork, worked, body)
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

    return paths.branch(frame, worked, succeed, fail, trusted=True, is_assumed=False)


def follow_partly(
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
    return frozenset(map(_name_of, classes))


def _name_of(cls: Value) -> str:
    """A library's own exception is no base of Python's, and so catches none of those."""
    if type(cls) is External and not cls.is_result:
        return LIBRARY_ERROR
    return cls.name if isinstance(cls, ClassValue) else ANY_EXCEPTION


def _always_raises(handler: nodes.Handler) -> bool:
    is_simple = all(isinstance(s, nodes.Evaluate | nodes.Assign) for s in handler.body[:-1])
    return is_simple and any(isinstance(last, nodes.Raise) for last in handler.body[-1:])


def _matches(raised: Value, caught: frozenset[str]) -> bool:
    cls = raised.cls if isinstance(raised, Instance) else raised
    if not isinstance(cls, ClassValue) or cls.is_open:
        return True
    return any(base.name in caught for base in cls.mro)
