"""The `with` statement."""

from __future__ import annotations

from functools import partial

from shapecheck.certainty import conventions
from shapecheck.interpreter import libraries
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.paths import DEAD, Fork
from shapecheck.interpreter.language import expressions, modes, statements, variables
from shapecheck.interpreter.language.handlers import ANY_EXCEPTION, follow_partly
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    Choice,
    Condition,
    External,
    FunctionValue,
    Instance,
    Value,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown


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
    names = [queries.last_name(item) or "" for item, _ in node.items]
    swallows = any(map(_swallows, kinds)) or any(map(conventions.expects_errors, names))
    is_unread = any(map(_is_unread, kinds))
    autocast = any(isinstance(kind, External) and "autocast" in kind.path for kind in kinds)
    warns = any("warns" in name.lower() for name in names)
    run.autocast += autocast
    run.verdicts.unread_managers += is_unread
    try:
        with run.verdicts.muted(warns), modes.within(run, kinds):
            result = (
                _swallowing(frame, node.body) if swallows else statements.execute(frame, node.body)
            )
    finally:
        run.autocast -= autocast
        run.verdicts.unread_managers -= is_unread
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
            path, stopped = follow_partly(fork, Condition(Unknown()), block)
            fork.finish(path.writes if run.verdicts.hazards == hazards else stopped)
    finally:
        run.verdicts.handlers.pop()
    return DEAD if path.value is DEAD else None


def _possible_managers(frame: Frame, manager: Value) -> list[Value]:
    manager = settle(frame.run, manager)
    if isinstance(manager, Choice):
        return _possible_managers(frame, manager.yes) + _possible_managers(frame, manager.no)
    return [manager]


def _swallows(manager: Value) -> bool:
    if isinstance(manager, External):
        return conventions.expects_errors(manager.path)
    if isinstance(manager, Unknown):
        return manager.from_caller and type(manager) is Unknown  # as a test's parameter may
    exit = manager.cls.lookup("__exit__") if isinstance(manager, Instance) else None
    return isinstance(exit, FunctionValue) and not queries.returns_nothing(exit.node)


def _is_unread(manager: Value) -> bool:
    if isinstance(manager, External):
        return not libraries.is_modelled(manager.path)
    exit = manager.cls.lookup("__exit__") if isinstance(manager, Instance) else None
    return not isinstance(exit, FunctionValue)
