"""Arguments for a function that nobody is seen to call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from shapecheck.certainty import assumptions, conventions
from shapecheck.interpreter.language import annotated, functions
from shapecheck.interpreter.scenarios import documented
from shapecheck.interpreter.scenarios.variations import uses_in
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    Condition,
    FunctionValue,
    Instance,
    Keywords,
    Native,
    Operator,
    Value,
    queries,
)
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.rules.annotations import Annotation
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import doubt
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.tensor import tensor_behind
from shapecheck.tensors.unknowns import Many, Number, Unknown

TENSOR_CLASSES = frozenset(
    {"Tensor", "FloatTensor", "LongTensor", "BoolTensor", "IntTensor", "Parameter"}
)
TORCH_ALIASES = frozenset({"T", "nn", "pt", "t", "th", "torch"})


class Context(Enum):
    """Which defaults a caller is taken to leave alone."""

    GENERAL = auto()  # only functions and classes
    USUAL = auto()  # also None, flags and strings
    BUILDER = auto()  # and no further keywords are passed
    DEFAULTS = auto()  # all of them, numbers too


_WITHOUT_EXTRAS = (Context.BUILDER, Context.DEFAULTS)


def differs_when_usual(function: nodes.Function) -> bool:
    return any(
        parameter.default and not _is_number(parameter.default) for parameter in function.parameters
    )


def arguments_for(
    frame: Frame,
    function: FunctionValue,
    context: Context,
    skip: int = 0,
    settings: Sequence[tuple[str, Value]] = (),
) -> tuple[list[Value], Keywords]:
    args: list[Value] = []
    kwargs: Keywords = {}
    names: dict[str, object] = {}
    chosen = dict(settings) if settings and frame.run.assume(assumptions.OTHER_OPTION) else {}

    def value_of(parameter: nodes.Parameter) -> Value:
        if parameter.name in chosen:
            value = chosen[parameter.name]
            return symbol(parameter.name, Source.PARAMETER, least=1) if value is None else value
        is_mode = chosen and parameter.name in _modes(function)
        return _argument(
            frame, function, parameter, Context.DEFAULTS if is_mode else context, names
        )

    for parameter in function.node.parameters[skip:]:
        if parameter.kind in ("*", "**") and context in _WITHOUT_EXTRAS and _leaves_defaults(frame):
            continue
        if parameter.kind == "*":
            args.append(Many(lambda: Unknown(from_caller=True)))
        elif parameter.kind == "**":
            kwargs[OPEN] = Unknown(from_caller=True)
        elif parameter.kind == "keyword":
            kwargs[parameter.name] = value_of(parameter)
        else:
            args.append(value_of(parameter))
    return args, kwargs


def _modes(function: FunctionValue) -> set[str]:
    """The numbers that choose a branch. While one option is changed, they keep their defaults."""
    owner = function.scope.owner
    return uses_in(function.scope.module.source, owner.node).modes if owner else set()


def _argument(
    frame: Frame,
    function: FunctionValue,
    parameter: nodes.Parameter,
    context: Context,
    names: dict[str, object],
) -> Value:
    default = functions.default_of(frame, function, parameter.name)
    is_code = isinstance(default, FunctionValue | ClassValue | Operator | Native | Bound) or (
        type(default) is Instance and default.cls.lookup("__call__") is not MISSING
    )
    is_setting = default is None or type(default) in (bool, str)
    is_usual = is_code or (is_setting and context is not Context.GENERAL)
    is_usual |= context is Context.DEFAULTS and default is not MISSING
    is_usual &= not conventions.chooses_device(parameter.name)
    if is_usual and not _is_always_given(function, parameter, is_code) and _leaves_defaults(frame):
        written = f"{parameter.name}={source_text(parameter.default)}"
        frame.run.exploration.defaults.append(written)
        return default
    meaning = annotated.meaning_of(function.scope, parameter.annotation)
    if isinstance(meaning, Annotation):
        value: Value = meaning.instantiate(names)
    else:
        declared = queries.declared_types(parameter.annotation) - {"None"}
        is_tensor = bool(declared) and declared <= TENSOR_CLASSES
        if is_tensor and (
            not _may_mean_torch(function, parameter)
            or parameter.name in _used_as_lists(function.scope.module.source, function.node)
        ):
            declared = set()
        value = _of_type(parameter.name, declared or {type(default).__name__}, default)
        if not declared or declared <= TENSOR_CLASSES:
            documented.give_shape(frame, function, parameter.name, value)
    if type(value) is not Unknown and (
        default is None or queries.is_optional(parameter.annotation)
    ):
        return Choice(Condition(Unknown(from_caller=True)), None, value)
    return value


def _leaves_defaults(frame: Frame) -> bool:
    return frame.run.assume(assumptions.DEFAULT_OPTIONS)


def _may_mean_torch(function: FunctionValue, parameter: nodes.Parameter) -> bool:
    """Other frameworks have a `Tensor` too."""
    roots = {
        queries.root_name(part)
        for part in queries.walk(parameter.annotation)
        if type(part) is nodes.Attribute and part.name in TENSOR_CLASSES
    }
    source = function.scope.module.source
    return "torch" in queries.imported_roots(source) and roots <= TORCH_ALIASES


@queries.kept
def _used_as_lists(source: SourceModule, function: nodes.Function) -> set[str]:
    """Variables that are only read as `x[0]`, `x[1]`: lists, whatever the annotation says."""
    balance: Counter[str] = Counter()
    places: dict[str, set[int]] = {}
    for node in queries.walk(function.body):
        match node:
            case nodes.Subscript(value=nodes.Name(name=name), index=nodes.Constant(value=int(at))):
                balance[name] -= 1
                places.setdefault(name, set()).add(at)
            case nodes.Name(name=name):
                balance[name] += 1
    return {name for name, found in places.items() if len(found) > 1 and not balance[name]}


def _is_always_given(function: FunctionValue, parameter: nodes.Parameter, is_code: bool) -> bool:
    """Whether the file suggests that a constructor's parameter is not left to its default.

    A norm or an activation that is just handed down from a parent suggests nothing.
    """
    owner = function.scope.owner
    if owner is None or function.node.name != "__init__":
        return False
    source = function.scope.module.source
    is_none = isinstance(parameter.default, nodes.Constant) and parameter.default.value is None
    if is_none and owner.node and parameter.name in queries.attributes_called(source, owner.node):
        return True  # a layer that callers supply where it is needed, as a shortcut is
    place = function.node.parameters.index(parameter)
    found = queries.calls_by_name(source).get(owner.name, [])
    given = [
        call.args[place - 1] if place <= len(call.args) else dict(call.keywords).get(parameter.name)
        for call in found
    ]
    is_neutral = is_code and parameter.name.startswith(("norm", "act"))
    return bool(given) and all(
        each is not None and not (is_neutral and getattr(each, "name", None) == parameter.name)
        for each in given
    )


def _of_type(name: str, types: set[str], default: Value) -> Value:
    if types == {"int"} and type(default) is not float:
        size = symbol(name, Source.PARAMETER, least=None)
        if type(default) is int and default <= 1:
            doubt(size)
        return size
    if types <= {"int", "float"}:
        return Number(None, name, from_caller=True)  # an int passes for a float
    if types == {"bool"}:
        flag = Number(Kind.BOOL, name, from_caller=True)
        doubt(flag.as_size())
        return flag
    if types <= TENSOR_CLASSES:
        return tensor_behind(Unknown(name, from_caller=True))
    if types == {"device"}:
        return CALLERS if name == "device" else ANY_DEVICE
    return Unknown(name, from_caller=True)


def _is_number(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.Constant) and type(node.value) in (int, float)
