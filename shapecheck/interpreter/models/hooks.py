"""What a framework needs in order to call the user's code: hooks and their signatures."""

from __future__ import annotations

import re

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.language import functions
from shapecheck.interpreter.models.layers import is_layer
from shapecheck.interpreter.objects import attributes, calls
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Keywords,
    Native,
    Value,
    has_runs,
    is_constant,
)
from shapecheck.interpreter.values.table import NATIVES, native
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Many, Unknown

_SETS_PRECISION = re.compile(r"accelerate|deepspeed", re.IGNORECASE)


@native("_shapecheck.call_hook", takes_runs=True)
def _call_hook(frame: Frame, owner: Value, name: Value, /, *args: Value, **kwargs: Value) -> Value:
    """Call a method if there is one. Versions differ in what they pass, so it gets what it asks."""
    owner = settle(frame.run, owner)
    if type(owner) is Choice:
        return paths.split(frame, owner, lambda arm: _call_hook(frame, arm, name, *args, **kwargs))
    if isinstance(owner, Unknown):
        return Unknown(loss=owner.loss)
    if type(owner) is not Instance or type(name) is not str:
        return None
    member = owner.cells.get(name, owner.cls.lookup(name))
    if member is MISSING or (type(member) is FunctionValue and not member.node.body):
        return None
    hook = attributes.get(frame, owner, name)
    if type(hook) is Bound and type(hook.function) is FunctionValue and not has_runs(args):
        return calls.call(frame, hook, *_fitted(frame, hook.function, args, kwargs))
    return calls.call(frame, hook, list(args), kwargs)


def _fitted(
    frame: Frame, method: FunctionValue, args: tuple[Value, ...], kwargs: Keywords
) -> tuple[list[Value], Keywords]:
    wanted = functions.parameters_of(method.scope.module.source, method.node)
    names = wanted.positional[1:]
    args = args if wanted.rest else args[: len(names)]
    kwargs = {
        name: value
        for name, value in kwargs.items()
        if (wanted.keywords or name in wanted.by_keyword) and name not in names[: len(args)]
    }
    for name in names[len(args) :]:
        if name not in kwargs and functions.default_of(frame, method, name) is MISSING:
            kwargs[name] = Unknown()
    return list(args), kwargs


@native("_shapecheck.overrides")
def _overrides(frame: Frame, owner: Value, name: str) -> bool:
    """Whether an object has a method of this name that is not the prelude's."""
    owner = settle(frame.run, owner)
    if type(owner) is Choice:
        return _overrides(frame, owner.yes, name) or _overrides(frame, owner.no, name)
    if type(owner) is not Instance:
        return isinstance(owner, Unknown)
    home = next((cls for cls in owner.cls.mro if name in cls.cells), None)
    return name in owner.cells or bool(home and home.module and not home.module.source.is_prelude)


@native("_shapecheck.parameter_names")
def _parameter_names(frame: Frame, owner: Value, name: str) -> Value:
    """Of a method as it is written, without the first, or None. Decorators are passed over."""
    owner = settle(frame.run, owner)
    cls = owner.cls if type(owner) is Instance else owner
    for base in cls.mro if type(cls) is ClassValue else ():
        for node in reversed(base.node.body if base.node else ()):
            if type(node) is nodes.Function and node.name == name:
                return tuple(p.name if "*" not in p.kind else p.kind for p in node.parameters[1:])
    return None


@native("_shapecheck.constructor_arguments")
def _constructor_arguments(frame: Frame, base: Value) -> Value:
    """The parameters, as they are now, of the nested `__init__` calls of a class's instances."""
    found: Keywords = {}
    is_inside = False
    for outer in frame.chain():
        node = outer.function.node if outer.function else None
        is_constructor = node is not None and node.name == "__init__" and bool(node.parameters)
        owner = outer.cells.get(node.parameters[0].name) if node and is_constructor else None
        if node is None or type(owner) is not Instance or base not in owner.cls.mro:
            if is_inside:
                break
            continue
        is_inside = True
        for parameter in node.parameters[1:]:
            value = outer.cells.get(parameter.name, Unknown())
            if parameter.kind == "**":
                found |= value.cells if type(value) is DictValue else {OPEN: Unknown()}
            elif parameter.kind != "*":
                found[parameter.name] = value
    return frame.run.heap.new_dict(found if is_inside else {OPEN: Unknown()})


@native("_shapecheck.inert")
def _inert(frame: Frame, path: str) -> Value:
    """An object of a library that is not modelled, such as a logger."""
    return External(path, is_result=True)


@native("_shapecheck.comes_from")
def _comes_from(frame: Frame, value: Value, package: str) -> bool:
    value = settle(frame.run, value)
    if type(value) is Choice:
        return all(
            not isinstance(arm, Unknown) or _comes_from(frame, arm, package)
            for arm in (value.yes, value.no)
        )
    return type(value) is External and package in value.path.partition(".")[0]


@native("_shapecheck.launcher_sets_precision")
def _launcher_sets_precision(frame: Frame) -> bool:
    """These launchers read it from a config that may lie outside the project."""
    command = frame.run.command
    return frame.run.presumed or bool(command and _SETS_PRECISION.search(command.text))


@native("_shapecheck.saved_modes")
def _saved_modes(frame: Frame, layer: Value) -> Value:
    """A function that gives each part of a model the `training` flag that it has now."""
    layer = settle(frame.run, layer)
    listed = calls.call(frame, NATIVES["_shapecheck.named_layers"], [layer, True], {})
    pairs = listed if type(listed) is tuple else ()
    named: list[Value] = [pair.element() if isinstance(pair, Many) else pair for pair in pairs]
    parts = [layer, *(pair[1] for pair in named if type(pair) is tuple)]
    modes = [(part, attributes.get(frame, part, "training")) for part in filter(is_layer, parts)]

    def restore(frame: Frame) -> None:
        for part, mode in modes:
            frame.run.heap.write(part.cells, "training", mode)

    return Native("restore", restore)


@native("_shapecheck.in_other_process")
def _in_other_process(frame: Frame, function: Value) -> None:
    """Its failures count, but the parent sees nothing that it changes or raises."""
    with paths.Fork(frame) as fork:
        try:
            calls.call(frame, function, [], {})
        except RaisedError:
            pass
        finally:
            paths.undo(frame.run, fork.mark)


@native("_shapecheck.open_up")
def _open_up(frame: Frame, owner: Value) -> None:
    """The object has further attributes, which are not known."""
    if type(owner) is Instance:
        frame.run.heap.write(owner.cells, OPEN, Unknown())


@native("_shapecheck.across")
def _across(frame: Frame, value: Value, function: Value) -> Value:
    """Call a function with each of the values that a branch has left, on that branch's path."""
    value = settle(frame.run, value)
    if type(value) is Choice:
        return paths.split(frame, value, lambda arm: _across(frame, arm, function))
    return calls.call(frame, function, [value], {})


@native("_shapecheck.is_among")
def _is_among(frame: Frame, option: Value, *constants: Value) -> bool:
    """Whether it surely is. Unlike `in`, this never forks the run."""
    option = settle(frame.run, option)
    return is_constant(option) and option in constants
