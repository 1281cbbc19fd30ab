"""Executing statements. A block's result is DEAD if no path reaches its end."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from shapecheck.certainty import assumptions, conventions
from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow.conditions import suppose
from shapecheck.interpreter.flow.paths import DEAD
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import (
    annotated,
    checks,
    declared,
    definitions,
    expressions,
    handlers,
    importing,
    loops,
    managers,
    patterns,
    variables,
)
from shapecheck.interpreter.objects import arithmetic, attributes, subscripts, truthiness
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import MISSING, Lazy, Value, queries
from shapecheck.interpreter.verdicts import discarding, exceptions, stale
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown


def execute(frame: Frame, block: list[nodes.Statement]) -> Value:
    run = frame.run
    for statement in block:
        run.budget.steps -= 1
        if run.budget.steps < 0:
            raise OutOfBudgetError
        if HANDLERS[type(statement)](frame, statement) is DEAD:
            return DEAD
    return None


def _evaluate(frame: Frame, node: nodes.Evaluate) -> None:
    if frame.run.presumed and _only_fills_weights(frame, node.value):
        return
    discarding.note_statement(frame, node, expressions.evaluate(frame, node.value))


def _only_fills_weights(frame: Frame, node: nodes.Expression) -> bool:
    """Such a call is long and changes no shape. What it calls is checked on its own."""
    name = queries.last_name(node) if type(node) is nodes.Call else None
    return (
        name is not None
        and conventions.fills_weights(name)
        and not queries.may_change_layers(frame.module.source, name)
        and frame.run.assume(assumptions.PLAIN_INITIALIZER)
    )


def _assign(frame: Frame, node: nodes.Assign) -> None:
    if frame.outer is None and frame.is_entry and _can_wait(frame, node):
        value = Lazy(
            partial(expressions.evaluate, modules.top_frame(frame.run, frame.module), node.value)
        )
    else:
        value = expressions.evaluate(frame, node.value)
    if node.remark:
        stale.compare(frame, node, value)
    for target in node.targets:
        variables.assign(frame, target, value, node.id)


def _can_wait(frame: Frame, node: nodes.Assign) -> bool:
    """A long table of records is costly, and is evaluated when read unless functions change it."""
    return queries.defines_table(node) and queries.globals_changed_by_functions(
        frame.module.source
    ).isdisjoint(queries.bound_names(node))


def _annotated(frame: Frame, node: nodes.Annotated) -> None:
    if node.value is not None:
        value = expressions.evaluate(frame, node.value)
        value = annotated.check_assignment(frame, node, value)
        if node.remark:
            stale.compare(frame, node, value)
        variables.assign(frame, node.target, value, node.id)


def _augmented(frame: Frame, node: nodes.Augmented) -> None:
    def updated(old: Value) -> Value:
        frame.operands = operands = old, expressions.evaluate(frame, node.value)
        frame.node = node
        return arithmetic.in_place(frame, node.operator, *operands)

    target = node.target
    if isinstance(target, nodes.Attribute):
        owner = expressions.evaluate(frame, target.value)
        attributes.store(
            frame, owner, target.name, updated(attributes.get(frame, owner, target.name))
        )
    elif isinstance(target, nodes.Subscript):
        owner, index = (expressions.evaluate(frame, part) for part in (target.value, target.index))
        frame.node, frame.operands = target, (owner, index)
        failures = len(frame.run.verdicts.failures)
        value = updated(subscripts.get_item(frame, owner, index))
        if len(frame.run.verdicts.failures) == failures:
            subscripts.set_item(frame, owner, index, value)
    else:
        variables.assign(frame, target, updated(expressions.evaluate(frame, target)), node.id)


def _return(frame: Frame, node: nodes.Return) -> Value:
    value = node.value and expressions.evaluate(frame, node.value)
    if node.remark:
        stale.compare(frame, node, value)
    if frame.names is not None:
        value = annotated.check_return(frame, node, value)
    if (
        frame.run.recorder.options.explain_shapes
        and frame.function
        and frame.function.node.name != "<lambda>"
    ):
        variables.record_result(frame, node.id, value)
    if frame.function is not None:
        frame.junctions[0].arrive(value)
    return DEAD


def _raise(frame: Frame, node: nodes.Raise) -> None:
    _note_raise(frame, node.value or node)
    raised = node.value.function if isinstance(node.value, nodes.Call) else node.value
    is_plain = isinstance(raised, nodes.Name | nodes.Attribute) and frame.run.verdicts.handlers
    raise RaisedError(expressions.evaluate(frame, raised) if raised and is_plain else Unknown())


def _note_raise(frame: Frame, node: nodes.Node) -> None:
    if not frame.run.presumed:
        frame.node = node
        frame.run.progress.last_raise = loss_here(
            frame, Cause.FAILURE, "the run raises an error here"
        )


def _assert(frame: Frame, node: nodes.Assert) -> None:
    answer = truthiness.test(frame, expressions.evaluate(frame, node.test))
    if answer is False:
        checks.report_tripped(frame, node.test)
        _note_raise(frame, node.test)
        raise RaisedError(exceptions.exception_class("AssertionError"))
    if answer is not True:
        frame.run.verdicts.hazards += 1
        suppose(frame.run, answer)


def _delete(frame: Frame, node: nodes.Delete | nodes.Display) -> None:
    for target in node.targets if isinstance(node, nodes.Delete) else node.items:
        if isinstance(target, nodes.Name):
            variables.store(frame, target.name, Unknown())
        elif isinstance(target, nodes.Attribute):
            attributes.store(frame, expressions.evaluate(frame, target.value), target.name, MISSING)
        elif isinstance(target, nodes.Subscript):
            owner = expressions.evaluate(frame, target.value)
            subscripts.set_item(frame, owner, expressions.evaluate(frame, target.index), MISSING)
        elif isinstance(target, nodes.Display):
            _delete(frame, target)


def _jump(frame: Frame, node: nodes.Jump) -> Value:
    if len(frame.junctions) >= 2:
        frame.junctions[-2 if node.kind == "break" else -1].arrive(None)
    return DEAD


def _if(frame: Frame, node: nodes.If) -> Value:
    tested = expressions.evaluate(frame, node.test)
    if tested is True or tested is False:
        taken = node.body if tested else node.orelse
        if taken and checks.only_raises(taken):
            checks.report_tripped(frame, node.test)
        return execute(frame, taken)
    if not node.orelse and len(node.body) == 1 and type(node.body[0]) is nodes.Raise:
        answer = truthiness.test(frame, tested)
        if answer is True:
            checks.report_tripped(frame, node.test)
        if isinstance(answer, bool):
            return answer and execute(frame, node.body)
        frame.run.verdicts.hazards += 1
        return suppose(frame.run, answer.negated())
    return expressions.choose(
        frame, tested, lambda: execute(frame, node.body), lambda: execute(frame, node.orelse)
    )


HANDLERS: dict[type, Callable[[Frame, Any], Value]] = {
    nodes.Evaluate: _evaluate,
    nodes.Assign: _assign,
    nodes.Annotated: _annotated,
    nodes.Augmented: _augmented,
    nodes.Return: _return,
    nodes.Raise: _raise,
    nodes.Assert: _assert,
    nodes.Delete: _delete,
    nodes.Jump: _jump,
    nodes.If: _if,
    nodes.Declare: lambda frame, node: variables.declare(frame, node),
    nodes.Stated: lambda frame, node: declared.run_stated(frame, node),
    nodes.Function: lambda frame, node: definitions.define_function(frame, node),
    nodes.Class: lambda frame, node: definitions.define_class(frame, node),
    nodes.Import: lambda frame, node: importing.run_import(frame, node),
    nodes.ImportFrom: lambda frame, node: importing.run_import_from(frame, node),
    nodes.For: lambda frame, node: loops.run_for(frame, node),
    nodes.While: lambda frame, node: loops.run_while(frame, node),
    nodes.With: lambda frame, node: managers.run_with(frame, node),
    nodes.Try: lambda frame, node: handlers.run_try(frame, node),
    nodes.Match: lambda frame, node: patterns.run_match(frame, node),
}
