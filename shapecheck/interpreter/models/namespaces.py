"""A module's names as data: `globals()`, `vars(module)`, `dir(module)` and `inspect.getmembers`."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.flow.conditions import across, is_present, settle
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.imports import members, modules, stars
from shapecheck.interpreter.language import comprehensions
from shapecheck.interpreter.objects import attributes, calls, truthiness
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Items,
    Lazy,
    ModuleValue,
    Native,
    Operator,
    Value,
    has_runs,
)
from shapecheck.interpreter.values.table import native
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Many, Unknown

MAX_STARS_LISTED = 3
MAX_NAMES = 400

_OTHERS = Many(conditional=True)


@native("globals")
def _globals(frame: Frame) -> Value:
    return members.namespace_of(frame, frame.module)


def module_behind(value: Value) -> ModuleValue | None:
    """The module whose `globals()` this is."""
    is_view = type(value) is Instance and value.cls.name == "Namespace"
    module = value.cells.get("_module") if is_view else None
    return module if type(module) is ModuleValue else None


@native("_shapecheck.module_names")
def names_of(frame: Frame, module: Value) -> Items:
    """Python's own double-underscore names are left out."""
    if type(module) is External:
        return _names_in_model(frame, module)
    if type(module) is not ModuleValue or not frame.run.loader.is_own(module.source):
        return (_OTHERS,)
    names = _names_in_source(frame, module, set())
    frame.run.budget.spend(len(names) >> 2)
    return names if len(names) <= MAX_NAMES else (_OTHERS,)


def _names_in_source(frame: Frame, module: ModuleValue, seen: set[int]) -> Items:
    run, index = frame.run, modules.index_of(module.source)
    modules.own(run, module, "")
    seen.add(id(module))
    waiting = [
        name
        for name, binders in index.binders.items()
        if module.is_lazy and modules.waits(module, binders)
    ]
    last = len(module.source.tree.body)
    names: list[Value] = sorted(
        (name for name in dict.fromkeys([*module.cells, *waiting]) if name != OPEN),
        key=lambda name: index.binders.get(name, [last])[0],
    )
    is_open = OPEN in module.cells or module.source.is_package
    imported = index.stars if module.stars is None else [star.node for star in module.stars]
    is_open |= len(imported) > MAX_STARS_LISTED
    for node in imported if len(imported) <= MAX_STARS_LISTED else ():
        source = modules.source_of(run, module, node)
        if type(source) is not ModuleValue or not run.loader.is_project(source.source):
            is_open = True
        elif id(source) not in seen:
            inner = _names_in_source(frame, source, seen)
            is_open |= has_runs(inner)
            public = (n for n in inner if type(n) is str and not n.startswith("_"))
            names += (name for name in public if stars.exports(run, source, name))
    listed = [
        name if is_present(module.cells.get(name)) else Many(any_of(run, [name]), conditional=True)
        for name in dict.fromkeys(names)
        if not name.startswith("__")
    ]
    return (*listed, *[_OTHERS] * is_open)


def _names_in_model(frame: Frame, module: External) -> Items:
    """A model that lists the names it lacks, as `_unmodelled`, has all of the real module's."""
    model = modules.module_for(frame.run, frame.run.loader.prelude(module.path))
    others = MISSING if model is MISSING else modules.own(frame.run, model, "_unmodelled")
    if module.is_result or type(others) is not str:
        return (_OTHERS,)
    public = (name for name in modules.index_of(model.source).binders if not name.startswith("_"))
    return tuple(dict.fromkeys((*public, *others.split())))


@native("_shapecheck.module_items")
def _module_items(frame: Frame, module: Value) -> Items:
    return _with_values(frame, module, names_of(frame, module))


def _with_values(frame: Frame, module: Value, names: Items) -> Items:
    def pair(name: Value) -> list[Value]:
        is_cheap = type(name) is str and not _needs_library(frame, module, name)
        return [(name, attributes.get(frame, module, name) if is_cheap else Unknown())]

    return tuple(comprehensions.gather(frame, names, pair))


def _needs_library(frame: Frame, module: Value, name: str) -> bool:
    """Whether a name is yet to be read from an installed library, which a walk is not worth."""
    value = module.cells.get(name) if type(module) is ModuleValue else None
    if type(value) is not Lazy or value.compute is None:
        return False
    binders = modules.index_of(module.source).binders.get(name)
    node = module.source.tree.body[binders[-1]] if binders else None
    if type(node) is not nodes.ImportFrom or node.level or libraries.is_modelled(node.module):
        return False
    return frame.run.loader.namesake(node.module.partition(".")[0], module.source) is None


def sorted_names(frame: Frame, module: Value) -> Items:
    names = names_of(frame, module)
    return (_OTHERS,) if has_runs(names) else tuple(sorted(names))


@native("inspect.getmembers")
def _getmembers(frame: Frame, owner: Value, predicate: Value = None) -> Value:
    if type(owner) not in (ModuleValue, External):
        return Unknown()

    def chosen(pair: Value) -> list[Value]:
        answer = predicate is None or calls.call(frame, predicate, [pair[1]], {})
        answer = truthiness.test(frame, answer)
        if type(answer) is bool:
            return [pair] * answer
        return [Many(lambda: pair, conditional=True)]

    pairs = _with_values(frame, owner, sorted_names(frame, owner))
    found = (item for pair in pairs for item in ([pair] if type(pair) is Many else chosen(pair)))
    return frame.run.heap.new_list(tuple(found))


def _test_of_kind(name: str, kind: type) -> None:
    def decide(value: Value) -> Value:
        is_vague = isinstance(value, Unknown | Native | Operator)
        is_vague |= (
            kind is Bound and type(value) is Bound and type(value.function) is not FunctionValue
        )
        return Unknown() if is_vague else type(value) is kind

    @native(f"inspect.{name}")
    def test(frame: Frame, value: Value) -> Value:
        value = settle(frame.run, value)
        if type(value) is External and not value.is_result and frame.run.loader.prelude(value.path):
            return kind is ModuleValue
        return across(frame.run, value, decide)


_test_of_kind("isclass", ClassValue)
_test_of_kind("isfunction", FunctionValue)
_test_of_kind("ismethod", Bound)
_test_of_kind("ismodule", ModuleValue)
