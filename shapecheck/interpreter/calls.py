"""Calling values, and running the functions that the source defines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from shapecheck.interpreter import (
    annotations,
    attributes,
    classes,
    definitions,
    forgetting,
    inspection,
    paths,
    statements,
    tensor_calls,
    unproven,
    variables,
)
from shapecheck.interpreter.conditions import is_present, or_else, settle
from shapecheck.interpreter.paths import DEAD, Junction
from shapecheck.interpreter.run import Frame
from shapecheck.interpreter.sources import SourceModule
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    Derived,
    FunctionValue,
    Instance,
    Keywords,
    Lazy,
    Native,
    Operator,
    Role,
    Unbound,
    Value,
    has_runs,
    payload_of,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import DType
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


def call(frame: Frame, callee: Value, args: list[Value], kwargs: Keywords) -> Value:
    kind = type(callee)
    if kind is Bound:
        return call(frame, callee.function, [callee.receiver, *args], kwargs)
    if kind is FunctionValue:
        return call_function(frame, callee, args, kwargs)
    if kind is Operator:
        return tensor_calls.apply(frame, callee.name, callee.rules, args, kwargs)
    if kind is Native:
        return _call_native(frame, callee, args, kwargs)
    if kind is ClassValue:
        return classes.instantiate(frame, callee, args, kwargs)
    if kind is Instance:
        return _call_instance(frame, callee, args, kwargs)
    if kind is Unbound:
        return call(frame, callee.function, args, kwargs)
    if kind is DType:
        return tensor_calls.by_name(frame, "_shapecheck.numpy_cast", callee, *args)
    settled = settle(frame.run, callee)
    if settled is not callee:
        return call(frame, settled, args, kwargs)
    if kind is Choice:
        return paths.split(frame, callee, lambda arm: call(frame, arm, args, kwargs))
    if kind is Derived and callee.operator == "member":
        return unproven.call_method(frame, callee, args, kwargs)
    return forgetting.unknown_call(frame, callee, args, kwargs)


def call_method(frame: Frame, instance: Instance, name: str, *args: Value) -> Value:
    """Call a special method, which Python looks up on the class."""
    member = instance.cls.lookup(name)
    method = Unknown() if member is MISSING else attributes.from_class(frame, instance, member)
    return call(frame, method, list(args), {})


def _call_instance(frame: Frame, instance: Instance, args: list[Value], kwargs: Keywords) -> Value:
    member = instance.cls.lookup("__call__")
    if member is MISSING and instance.cls.is_open:
        member = instance.cls.lookup("forward")  # its unknown base is surely a module
    if member is MISSING:
        return forgetting.unknown_call(frame, instance, args, kwargs)
    return call(frame, attributes.from_class(frame, instance, member), args, kwargs)


def _call_native(frame: Frame, native: Native, args: list[Value], kwargs: Keywords) -> Value:
    frame.run.spend(1)
    if not native.takes_runs and (OPEN in kwargs or has_runs(args)):
        return forgetting.unknown_call(frame, native, args, kwargs)
    if native.receiver is not None and args and not isinstance(args[0], native.receiver):
        args = [payload_of(args[0]), *args[1:]]
        if not isinstance(args[0], native.receiver):
            return forgetting.unknown_call(frame, native, args, kwargs)
    try:
        return native.function(frame, *args, **kwargs)
    except TypeError as error:
        if error.__traceback__ is None or error.__traceback__.tb_next is not None:
            raise
    return forgetting.unknown_call(frame, native, args, kwargs)  # the arguments did not fit


def call_function(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
) -> Value:
    run, node, scope = frame.run, function.node, function.scope
    run.spend(2)
    parameters = parameters_of(scope.module.source, node)
    forks = run.active.setdefault(node, [])
    bound = _bind(frame, function, parameters, args, kwargs)
    if bound is None or frame.depth > MAX_DEPTH or (forks and _recurses_blindly(frame, forks)):
        return forgetting.unknown_call(frame, function, args, kwargs)
    outer = scope if scope.owner is None else scope.outer
    inner = Frame(run, scope.module, run.new_cells(Role.VARIABLES, bound), outer, frame)
    inner.function = function
    if node is run.entry_point:
        inner.is_entry, run.entry_point = True, None
    if scope.module.source is run.entry:
        run.visited.add(node)
    if parameters.has_shapes:
        annotations.check_arguments(frame, inner, function)
    if run.recorder.options.record_reads:
        for parameter in node.parameters:
            variables.record(inner, parameter.name, parameter.id, None, inner.cells[parameter.name])
    if node.is_generator:
        inner.yields = run.new_list((), is_iterator=True)
    forks.append(run.open_forks + _count_arrivals(frame) if forks else run.open_forks)
    try:
        result = Junction(inner).gather(lambda: statements.execute(inner, node.body))
    finally:
        forks.pop()
    if inner.yields is not None:
        return inner.yields
    return Unknown() if result is DEAD else result


def _count_arrivals(frame: Frame) -> int:
    return sum(len(junction.arrivals) for outer in frame.chain() for junction in outer.junctions)


def _recurses_blindly(frame: Frame, forks: list[int]) -> bool:
    """Whether a recursion is too deep, or goes on only because its tests cannot be decided."""
    if len(forks) >= MAX_RECURSION:
        return True
    now = frame.run.open_forks + _count_arrivals(frame)
    is_plumbing = frame.module.source.is_prelude or frame.caller is None
    return not is_plumbing and len({*forks, now}) > MAX_UNDECIDED_RECURSION + 1


@inspection.kept
def parameters_of(source: SourceModule, node: nodes.Function) -> Parameters:
    def named(*kinds: str) -> list[str]:
        return [parameter.name for parameter in node.parameters if parameter.kind in kinds]

    return Parameters(
        positional=named("positional-only", "positional"),
        named=named("positional-only", "positional", "keyword"),
        by_keyword=frozenset(named("positional", "keyword")),
        rest=next(iter(named("*")), None),
        keywords=next(iter(named("**")), None),
        has_shapes=annotations.may_have_shapes(source, node),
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
        bound[parameters.rest] = rest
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
        bound[parameters.keywords] = run.new_dict(extra)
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
    return frame.run.force(value) if type(value) is Lazy else value


def _or_default(frame: Frame, function: FunctionValue, name: str, value: Value) -> Value:
    default = default_of(frame, function, name)
    return or_else(frame.run, value, Unknown() if default is MISSING else default)
