"""Running the functions that the source defines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import is_present, or_else
from shapecheck.interpreter.flow.joins import same
from shapecheck.interpreter.flow.paths import DEAD, Junction
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import (
    annotated,
    definitions,
    excursions,
    modes,
    rounds,
    statements,
    variables,
)
from shapecheck.interpreter.objects import (
    forgetting,
)
from shapecheck.interpreter.remembering import calls as remembered
from shapecheck.interpreter.remembering import repeats
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    OPEN,
    ClassValue,
    FunctionValue,
    Instance,
    Keywords,
    Lazy,
    Role,
    Value,
    Varying,
    has_runs,
    is_number,
    is_too_nested,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Many, Unknown

MAX_DEPTH = 120


MAX_RECURSION = 32


MAX_UNDECIDED_RECURSION = 2


@dataclass(slots=True)
class Parameters:
    positional: list[str]
    named: list[str]
    by_keyword: frozenset[str]
    rest: str | None
    keywords: str | None
    has_shapes: bool
    trains: bool


def call_function(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
) -> Value:
    run, source = frame.run, function.scope.module.source
    if not source.is_prelude and (
        run.excursion.last_fork is not None or run.loader.is_foreign(source)
    ):
        return excursions.follow(frame, function, args, kwargs, _call)
    if repeats.applies(frame, function):
        return repeats.call(frame, function, args, kwargs, _call)
    return remembered.call(frame, function, args, kwargs, _call)


def _call(frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords) -> Value:
    run, node, scope = frame.run, function.node, function.scope
    run.budget.spend(2)
    source = scope.module.source
    if not node.body or (run.presumed and queries.is_placeholder(node)):
        return None if source.is_prelude or node.name == "__init__" else Unknown()
    decorates = (
        bool(args)
        and args[0] is run.imports.decorated
        and source is not run.entry
        and not run.imports.registering
        and not (run.imports.is_script and run.loader.is_project(source))
    )
    if decorates and definitions.leaves_unchanged(source, node, type(args[0]) is ClassValue):
        return args[0]  # such a decorator can be long, and a library's registries are open anyway
    parameters = parameters_of(source, node)
    bound = _bind(frame, function, parameters, args, kwargs)
    if bound is None:
        return exceptions.python_error(frame, "TypeError")
    if frame.depth > MAX_DEPTH:
        run.memory.spoiled += 1
        return forgetting.unknown_call(frame, function, args, kwargs)
    depth = run.active.get(node, 0)
    may_recurse = depth >= MAX_UNDECIDED_RECURSION and not scope.module.source.is_prelude
    run.memory.spoiled += may_recurse
    if may_recurse and _recurses_blindly(frame, function, bound):
        # What it may change has been joined in by the calls around it.
        return Unknown(loss=loss_here(frame, Cause.RECURSION, "a recursion does not end"))
    outer = scope if scope.owner is None else scope.outer
    inner = Frame(run, scope.module, run.heap.new_cells(Role.VARIABLES, bound), outer, frame)
    inner.function, inner.arguments = function, bound.values()
    if node is run.exploration.entry_point:
        inner.is_entry, run.exploration.entry_point = True, None
    if scope.module.source is run.entry:
        run.exploration.visited.add(node)
    run.tensors.trainings += parameters.trains
    if parameters.has_shapes:
        annotated.check_arguments(frame, inner, function)
    if run.recorder.options.record_reads:
        for parameter in node.parameters:
            variables.record(inner, parameter.name, parameter.id, None, inner.cells[parameter.name])
    run.active[node] = depth + 1
    hides = bool(node.decorators or node.is_generator) and modes.may_hide_gradients(node)
    run.placing.gradients_hidden += hides
    try:
        if node.is_generator:
            return _run_generator(frame, inner, node.body)
        result = Junction(inner).gather(lambda: statements.execute(inner, node.body))
    finally:
        run.active[node] = depth
        run.placing.gradients_hidden -= hides
    return Unknown() if result is DEAD else result


def _run_generator(frame: Frame, inner: Frame, body: list[nodes.Statement]) -> Value:
    """It runs to its end at once, but its consumer may see any state that it passed through."""
    run = frame.run
    inner.yields = yields = run.heap.new_list((), is_iterator=True)
    with paths.Fork(frame) as fork:
        Junction(inner).gather(lambda: statements.execute(inner, body))
        shared = [
            e
            for e in run.heap.trail[fork.mark :]
            if e[0] is not yields.cells and e[0] is not inner.cells
        ]
        passed = paths.states_passed(shared, Widener(run))
        fork.keep()
    for cells, key, value in passed.values():
        is_changed_number = is_number(value) and not same(value, cells.get(key))
        run.heap.write(cells, key, Varying() if is_changed_number else value)
    return yields


def _circumstances(frame: Frame, node: nodes.Function, values: Iterable[Value]) -> tuple[Any, int]:
    """The objects that a call works on, and the number of undecided conditions over it."""
    is_hook = node.name.startswith("__")
    objects = [
        value for value in values if type(value) is Instance or (is_hook and type(value) is str)
    ]
    return objects, paths.count_guards(frame)


def _recurses_blindly(frame: Frame, function: FunctionValue, bound: dict[str, Value]) -> bool:
    """Whether a recursion goes on only because its tests cannot be decided."""
    frame.run.budget.spend(frame.depth**2 // 8)
    objects, guards = _circumstances(frame, function.node, bound.values())
    earlier = [
        _circumstances(outer.caller, function.node, outer.arguments)
        for outer in frame.chain()
        if outer.function and outer.function.node is function.node and outer.caller
    ]
    repeats = {count for others, count in earlier if others == objects and count != guards}
    return len(repeats) >= MAX_UNDECIDED_RECURSION or len(earlier) >= MAX_RECURSION


@queries.kept
def parameters_of(source: SourceModule, node: nodes.Function) -> Parameters:
    def named(*kinds: str) -> list[str]:
        return [parameter.name for parameter in node.parameters if parameter.kind in kinds]

    return Parameters(
        positional=named("positional-only", "positional"),
        named=named("positional-only", "positional", "keyword"),
        by_keyword=frozenset(named("positional", "keyword")),
        rest=next(iter(named("*")), None),
        keywords=next(iter(named("**")), None),
        has_shapes=annotated.may_have_shapes(source, node),
        trains=rounds.takes_step(node.body),
    )


def _bind(
    frame: Frame,
    function: FunctionValue,
    parameters: Parameters,
    args: list[Value],
    kwargs: Keywords,
) -> dict[str, Any] | None:
    """The parameters' values, or None if the call does not fit."""
    run, count = frame.run, len(parameters.positional)
    rest: tuple[Value, ...] = tuple(args[count:])
    if has_runs(args[:count]):
        start = next(place for place, arg in enumerate(args) if isinstance(arg, Many))
        unsure = parameters.positional[start:]
        bound = dict(zip(parameters.positional, args[:start], strict=False))
        bound |= {name: Unknown() for name in unsure if name not in kwargs}
        rest = (Many(),)
    else:
        bound = dict(zip(parameters.positional, args, strict=False))
    if parameters.rest is not None:
        bound[parameters.rest] = (Many(),) if is_too_nested(rest) else rest
    elif rest and not all(isinstance(arg, Many) for arg in rest):
        return None
    extra = {}
    for name, value in kwargs.items():
        if name not in parameters.by_keyword:
            extra[name] = value
        elif name not in bound:
            bound[name] = value if is_present(value) else _or_default(frame, function, name, value)
        elif is_present(value):
            return None
    if parameters.keywords is not None:
        bound[parameters.keywords] = run.heap.new_dict(extra)
    elif any(name != OPEN and is_present(value) for name, value in extra.items()):
        return None
    for name in parameters.named:
        if name not in bound:
            bound[name] = default_of(frame, function, name) if OPEN not in kwargs else Unknown()
            if bound[name] is MISSING:
                return None
    return bound


def default_of(frame: Frame, function: FunctionValue, name: str) -> Value:
    value = definitions.defaults_of(function).get(name, MISSING)
    if type(value) not in CONSTANT_TYPES:
        frame.run.memory.note_read(default_of, function, name)
    return frame.run.force(value) if type(value) is Lazy else value


def _or_default(frame: Frame, function: FunctionValue, name: str, value: Value) -> Value:
    default = default_of(frame, function, name)
    return or_else(frame.run, value, Unknown() if default is MISSING else default)
