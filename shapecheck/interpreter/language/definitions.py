"""`def`, `lambda` and `class`, with their decorators."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.certainty import assumptions
from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.imports import modules, order
from shapecheck.interpreter.language import comprehensions, expressions, statements, variables
from shapecheck.interpreter.objects import attributes, calls, classes
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    MISSING,
    ClassValue,
    External,
    FunctionValue,
    Lazy,
    Super,
    Unbound,
    Value,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

IMPLICIT_CLASS_METHODS = ("__init_subclass__", "__class_getitem__")


def make_function(frame: Frame, node: nodes.Function) -> FunctionValue:
    function = FunctionValue(node, comprehensions.closure_of(frame), None)
    if frame.function is not None or frame.rounds:
        defaults_of(function, at_once=True)
    elif frame.run.loader.is_project(frame.module.source):
        is_in_order = frame.module.cursor is not None and frame.run.heap.history.is_paused
        defaults_of(function, at_once=is_in_order)
    return function


def defaults_of(function: FunctionValue, at_once: bool = False) -> dict[str, Value]:
    """At the top level, where names seldom change, defaults wait until they are needed."""
    if function.defaults is None:
        scope = function.scope
        function.defaults = {}
        for parameter in function.node.parameters:
            if isinstance(parameter.default, nodes.Constant):
                function.defaults[parameter.name] = parameter.default.value
            elif parameter.default is not None:
                compute = partial(expressions.evaluate, scope, parameter.default)
                function.defaults[parameter.name] = (
                    compute() if at_once else order.as_of_now(scope, compute)
                )
    return function.defaults


def define_function(frame: Frame, node: nodes.Function) -> None:
    value: Value = make_function(frame, node)
    if frame.module.source is frame.run.entry:
        frame.run.exploration.definitions.setdefault(node, value)
    if node.decorators:
        decorated = partial(_decorate, frame, node, value)
        can_wait = frame.owner is not None and frame.function is None
        value = Lazy(decorated) if can_wait and node.name not in frame.cells else decorated()
    elif frame.owner is not None and node.name in IMPLICIT_CLASS_METHODS:
        value = Unbound(value, takes_class=True)
    variables.store(frame, node.name, value)


def define_class(frame: Frame, node: nodes.Class) -> None:
    run = frame.run
    bases = expressions.evaluate_all(frame, node.bases)
    keywords = expressions.evaluate_keywords(frame, node.keywords)
    cls = classes.new_class(run, node.name, bases)
    cls.node, cls.module = node, frame.module
    metaclass = keywords.pop("metaclass", None)
    cls.is_open |= not classes.is_plain_metaclass(metaclass)
    body = Frame(run, frame.module, cls.cells, comprehensions.closure_of(frame), frame)
    body.owner, body.function = cls, frame.function
    statements.execute(body, node.body)
    classes.note_interceptors(cls)
    if type(metaclass) is ClassValue and type(metaclass.lookup("__call__")) is FunctionValue:
        cls.cells["__new__"] = Unknown()  # the metaclass decides what a call builds
    if frame.module.source is run.entry:
        run.exploration.definitions.setdefault(node, cls)
    if cls.lookup("__init_subclass__", 1) is not cls.mro[-1].cells.get("__init_subclass__"):
        frame.node = node
        hook = attributes.get(frame, Super(cls, cls), "__init_subclass__")
        _attempt(frame, lambda: calls.call(frame, hook, [], keywords))
    variables.store(frame, node.name, _decorate(frame, node, cls))


def _decorate(frame: Frame, node: nodes.Function | nodes.Class, value: Value) -> Value:
    for expression in reversed(node.decorators):
        result = _attempt(frame, partial(_apply_decorator, frame, expression, value))
        is_kept = (
            isinstance(value, ClassValue)
            and isinstance(result, Unknown)
            and _is_a_librarys(frame, expression)
            and frame.run.assume(assumptions.PLAIN_DECORATOR)
        )
        value = value if is_kept else result
    return value


def _is_a_librarys(frame: Frame, decorator: nodes.Expression) -> bool:
    """One that the program works out for itself, in a way that was not followed, could be any."""
    named = decorator.function if type(decorator) is nodes.Call else decorator
    while type(named) is nodes.Attribute:
        named = named.value
    if type(named) is not nodes.Name:
        return False
    root = variables.read(frame, named)
    return type(root) is External or not isinstance(root, Unknown)


def _apply_decorator(frame: Frame, expression: nodes.Expression, value: Value) -> Value:
    run = frame.run
    decorator = expressions.evaluate(frame, expression)
    frame.node, frame.operands = expression, ()
    registers = modules.is_registry(frame.module, queries.receiver_name(expression) or "")
    outer, run.imports.decorated = run.imports.decorated, MISSING if registers else value
    try:
        return calls.call(frame, decorator, [value], {})
    finally:
        run.imports.decorated = outer


@queries.kept
def leaves_unchanged(source: SourceModule, decorator: nodes.Function, is_class: bool) -> bool:
    """Whether a function returns its argument, having at most registered or documented it."""
    if not decorator.parameters or not decorator.body:
        return False
    name = decorator.parameters[0].name
    inner = list(queries.statements_in(decorator.body))
    results = queries.returned(decorator)
    if not isinstance(decorator.body[-1], nodes.Return) or any(
        name in queries.bound_names(statement) for statement in inner
    ):
        return False
    if not all(isinstance(result, nodes.Name) and result.name == name for result in results):
        return False
    written = queries.attributes_written(source, decorator) - {"__doc__"}
    calls_made = (s.value for s in inner if isinstance(s, nodes.Evaluate))
    sets = any(queries.last_name(call) == "setattr" for call in calls_made)
    return not is_class or not (written or sets)


def _attempt(frame: Frame, code: Callable[[], Value]) -> Value:
    """Run code on a budget of its own. If it raises or overruns, nothing of it remains."""
    run = frame.run
    held_back = max(run.budget.steps - budgets.STEPS_PER_DECORATOR, 0)
    run.budget.steps -= held_back
    try:
        with paths.Fork(frame) as fork:
            try:
                result = code()
            except (OutOfBudgetError, RaisedError):
                paths.undo(run, fork.mark)
                return Unknown()
            fork.keep()
            return result
    finally:
        run.budget.steps += held_back
