"""The parameters of a function or class with their annotations, from which options are made."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.findings.analysis import Place
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import expressions, functions
from shapecheck.interpreter.models.certainty import given
from shapecheck.interpreter.models.configs.declared_types import ANY, Declared, declared_in
from shapecheck.interpreter.models.records import FIELDS, NO_DEFAULT
from shapecheck.interpreter.objects import attributes, classes
from shapecheck.interpreter.objects.builtin_attributes import object_with
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Bound,
    ClassValue,
    FunctionValue,
    ModuleValue,
    Native,
    Value,
    queries,
)
from shapecheck.interpreter.values.table import native
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown


@native("_shapecheck.parameters")
def _parameters(frame: Frame, target: Value) -> Value:
    """A tuple of records, as `_parameter` makes them, or None if the signature is not known."""
    target = settle(frame.run, target)
    if type(target) is ClassValue:
        initializer = attributes.get(frame, target, "__init__")
        if type(initializer) is Native and target.lookup(FIELDS) is not MISSING:
            return None if target.is_open else tuple(_fields(frame, target))
        if type(initializer) is Native:
            is_plain = target.lookup("_fields") is MISSING and not target.is_open
            return () if is_plain else None
        target = Bound(initializer, target)
    function = target.function if type(target) is Bound else target
    if type(function) is not FunctionValue:
        return None
    listed = function.node.parameters[type(target) is Bound :]
    if function.scope.function is not None and listed and all("*" in p.kind for p in listed):
        return None  # a decorator's wrapper, which reports the signature of what it wraps
    return tuple(
        _parameter(
            frame,
            function.scope.module,
            each.name,
            each.annotation,
            each.default,
            functions.default_of(frame, function, each.name),
            kind=each.kind,
        )
        for each in listed
    )


def _fields(frame: Frame, cls: ClassValue) -> Iterator[Value]:
    statements = {
        statement.target.name: (base.module, statement)
        for base in reversed(cls.mro)
        if base.node and base.module and FIELDS in base.cells
        for statement in base.node.body
        if type(statement) is nodes.Annotated and type(statement.target) is nodes.Name
    }
    for name, field in cls.lookup(FIELDS).cells.items():
        if name in statements and field.cells["init"] is not False:
            (module, statement), cells = statements[name], field.cells
            default, factory = (cells[key] for key in ("default", "default_factory"))
            yield _parameter(
                frame,
                module,
                name,
                statement.annotation,
                statement.value,
                MISSING if default is NO_DEFAULT else default,
                None if factory is NO_DEFAULT else factory,
                kind="keyword",
                metadata=cells["metadata"],
            )


def _parameter(
    frame: Frame,
    module: ModuleValue,
    name: str,
    annotation: nodes.Node | None,
    written: nodes.Node | None,
    default: Value,
    factory: Value = None,
    **others: Value,
) -> Value:
    frame.run.budget.spend(2)
    if written is not None and not module.source.is_prelude:
        default = given(frame, default, name, Place(module.source.path, node=written.id))
    words = [queries.last_name(part) or "" for part in queries.walk([annotation])]
    return object_with(
        frame,
        name=name,
        default=None if default is MISSING else default,
        factory=factory,
        is_required=default is MISSING and factory is None,
        hint=_hint(frame, declared_in(frame, module, annotation) if annotation else ANY),
        is_annotated=annotation is not None,
        is_callable=any("Callable" in word or word in ("Type", "type") for word in words),
        marks=tuple(_marks(frame, module, annotation)),
        **others,
    )


def _marks(frame: Frame, module: ModuleValue, annotation: nodes.Node | None) -> Iterator[Value]:
    """What follows the type in `Annotated[...]`."""
    match annotation:
        case nodes.Subscript(index=nodes.Display(items=[_, *marks])):
            for mark in marks if queries.last_name(annotation) == "Annotated" else ():
                yield expressions.evaluate(modules.top_frame(frame.run, module), mark)


def _hint(frame: Frame, declared: Declared) -> Value:
    hint = declared.required
    kind, detail = hint.kind, hint.detail
    if kind == "literal":
        kind, detail = ("other", None) if MISSING in detail else (kind, tuple(detail))
    elif classes.is_enum(detail):
        kind = "enum"
    elif kind == "class" and detail.lookup(FIELDS) is not MISSING:
        kind = "record"
    return object_with(
        frame,
        kind=kind,
        detail=detail,
        parts=tuple(_hint(frame, part) for part in hint.parts),
        is_optional=any(part.kind == "none" for part in declared.parts)
        and declared.kind == "union",
    )


@native("_shapecheck.given_here")
def _given_here(frame: Frame, value: Value, name: Value) -> Value:
    """A default that the user's call of a library sets."""
    if frame.site is None or type(name) is not str:
        return value
    return given(frame, value, name, Place(frame.site[0], node=frame.site[1]))


@native("_shapecheck.global_of_caller")
def _global_of_caller(frame: Frame, name: Value) -> Value:
    caller = frame.visible
    value = modules.read_global(caller, name) if caller and type(name) is str else MISSING
    return Unknown() if value is MISSING else modules.force_arms(frame.run, value)
