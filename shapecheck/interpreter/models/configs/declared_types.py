"""What a field's annotation makes of a value, in libraries that convert on assignment."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from shapecheck.interpreter.flow.conditions import across, settle
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import expressions
from shapecheck.interpreter.models import locations, path_objects
from shapecheck.interpreter.objects import calls, classes, iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    ClassValue,
    DictValue,
    Instance,
    ListValue,
    ModuleValue,
    Value,
    has_runs,
    payload_of,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

Builder = Callable[[ClassValue, DictValue], Value]  # a record, from the table of its fields

_KINDS = {
    name: kind
    for kind, names in {
        "int": "int conint PositiveInt NonNegativeInt NegativeInt NonPositiveInt StrictInt",
        "float": "float confloat PositiveFloat NonNegativeFloat StrictFloat FiniteFloat",
        "str": "str constr StrictStr",
        "bool": "bool StrictBool",
        "list": "list List conlist",
        "sequence": "Sequence",
        "tuple": "tuple Tuple",
        "dict": "dict Dict Mapping",
        "path": "Path FilePath DirectoryPath",
        "any": "Any object Callable Type type",
        "static": "ClassVar",
    }.items()
    for name in names.split()
}
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "y", "t", "1"), True),
    **dict.fromkeys(("false", "no", "off", "n", "f", "0"), False),
}
_SCALARS = {"int": int, "float": float, "str": str, "bool": bool}


@dataclass(frozen=True, eq=False)
class Declared:
    kind: str  # as in `_KINDS`, or "class", "union", "literal", "none", "rest", "opaque", "other"
    parts: tuple[Declared, ...] = ()
    detail: Value = None  # a class, or the values of a literal

    @property
    def required(self) -> Declared:
        """Less `Optional`."""
        others = [part for part in self.parts if part.kind != "none"]
        return others[0] if self.kind == "union" and len(others) == 1 else self


ANY = Declared("any")


def fields_of(frame: Frame, cls: ClassValue) -> dict[str, Declared]:
    """The annotated names of a class and its bases, in order."""
    fields = {
        statement.target.name: _declared(frame, base, statement.annotation)
        for base in reversed(cls.mro)
        if base.node and base.module and not base.module.source.is_prelude
        for statement in base.node.body
        if type(statement) is nodes.Annotated and type(statement.target) is nodes.Name
    }
    return {name: declared for name, declared in fields.items() if declared.kind != "static"}


def declared_in(frame: Frame, module: ModuleValue, node: nodes.Node) -> Declared:
    """An annotation whose names are a module's globals."""
    return _declared(frame, ClassValue("", module.cells, module=module), node)


def _declared(frame: Frame, owner: ClassValue, node: nodes.Node) -> Declared:
    name = queries.last_name(node) or ""
    match node:
        case nodes.Constant(value=str(text)):
            tree = frame.run.loader.snippet(f"_: {text}")
            inner = getattr(tree.body[0], "annotation", None) if tree and tree.body else None
            return _declared(frame, owner, inner) if inner else Declared("other")
        case nodes.Constant():
            return Declared("none")
        case nodes.Special():
            return Declared("rest")
        case nodes.Binary(left=left, right=right):
            return _union([_declared(frame, owner, side) for side in (left, right)])
        case nodes.Subscript(index=index):
            items = index.items if type(index) is nodes.Display else [index]
            if name == "Literal":
                return Declared("literal", detail=[getattr(i, "value", MISSING) for i in items])
            if name == "Annotated":
                words = " ".join(queries.last_name(part) or "" for part in queries.walk(items[1:]))
                is_opaque = "Validator" in words or "alias" in repr(items[1:])
                return Declared("opaque") if is_opaque else _declared(frame, owner, items[0])
            parts = [_declared(frame, owner, item) for item in items]
            if name in ("Optional", "Union"):
                return _union(parts + [Declared("none")] * (name == "Optional"))
            return Declared(_KINDS.get(name, "other"), tuple(parts))
    if name in _KINDS or owner.module is None or not isinstance(node, nodes.Name | nodes.Attribute):
        return Declared(_KINDS.get(name, "other"))
    meant = owner.cells.get(name) if type(node) is nodes.Name else None
    if type(meant) is not ClassValue:
        meant = expressions.evaluate(modules.top_frame(frame.run, owner.module), node)
    if type(meant) is not ClassValue:
        return Declared("other")
    return Declared("class", detail=meant) if meant.module else Declared(_KINDS.get(meant.name, ""))


def _union(parts: list[Declared]) -> Declared:
    flat = (inner for part in parts for inner in (part.parts if part.kind == "union" else [part]))
    return Declared("union", tuple(flat))


def converted(frame: Frame, declared: Declared, value: Value, build: Builder) -> Value:
    """A value that the library would refuse is unknown."""
    run, value, declared = frame.run, settle(frame.run, value), declared.required
    kind, plain = declared.kind, payload_of(value)
    if kind == "opaque":
        return Unknown()
    if type(value) is Choice and kind in _SCALARS:
        return across(run, value, lambda arm: converted(frame, declared, arm, build))
    if value is None or kind in ("any", "literal"):
        return value
    if isinstance(value, Unknown):
        return Unknown() if type(value) is Choice else value
    if kind in _SCALARS:
        return scalar(kind, value)
    if kind == "union":
        fitting = [part for part in declared.parts if _fits(frame, part, value)]
        return converted(frame, fitting[0], value, build) if len(fitting) == 1 else Unknown()
    if kind in ("list", "tuple", "sequence") and isinstance(plain, ListValue | tuple):
        return _sequence(frame, declared, plain, build)
    if kind == "dict" and type(plain) is DictValue:
        keys, items = (*declared.parts, ANY, ANY)[:2]
        if keys.kind == "int" and any(type(key) is str for key in plain.cells):
            return Unknown()
        return run.heap.new_dict(
            {key: converted(frame, items, item, build) for key, item in plain.cells.items()}
        )
    if kind == "path":
        return path_objects.new_path(frame, value)
    if kind == "class" and classes.is_enum(declared.detail):
        return calls.call(frame, declared.detail, [value], {})
    if kind == "class" and type(plain) is DictValue:
        return build(declared.detail, plain)
    return Unknown() if isinstance(plain, str | ListValue | DictValue) else value


def scalar(kind: str, value: Value) -> Value:
    if type(value) not in _SCALARS.values():
        return value if kind == "int" else Unknown()
    if kind == "bool":
        return _TRUTHS.get(str(value).lower(), Unknown())
    try:
        result = _SCALARS[kind](value)
    except (ValueError, OverflowError):
        return Unknown()
    return Unknown() if kind == "int" and type(value) is float and result != value else result


def _sequence(frame: Frame, declared: Declared, value: Value, build: Builder) -> Value:
    items, parts = iteration.items_of(frame, value), declared.parts or (ANY,)
    is_fixed = declared.kind == "tuple" and bool(declared.parts) and parts[-1].kind != "rest"
    if has_runs(items) or (is_fixed and len(parts) != len(items)):
        return Unknown()
    made = tuple(
        converted(frame, parts[place if is_fixed else 0], item, build)
        for place, item in enumerate(items)
    )
    is_tuple = declared.kind == "tuple" or (declared.kind == "sequence" and type(value) is tuple)
    return made if is_tuple else frame.run.heap.new_list(made)


def _fits(frame: Frame, declared: Declared, value: Value) -> bool:
    """Whether a member of a union takes the value as it is."""
    kind, plain = declared.kind, payload_of(value)
    if kind == "class" and type(plain) is DictValue and OPEN not in plain.cells:
        return all(
            plain.cells[name] in field.detail
            for name, field in fields_of(frame, declared.detail).items()
            if field.kind == "literal" and name in plain.cells
        )
    if kind == "class" or kind == "path":
        return type(value) is Instance and (declared.detail or locations.PATH) in value.cls.mro
    if kind in ("list", "tuple", "sequence"):
        return isinstance(plain, ListValue | tuple)
    if kind == "literal":
        return value in declared.detail
    return kind in ("any", "other") or kind == getattr(classes.class_of(value), "name", None)
