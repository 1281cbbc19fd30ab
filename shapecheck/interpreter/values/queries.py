"""Questions that the syntax alone answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar

from msgspec.structs import astuple

from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes

T = TypeVar("T")

MIN_TABLE_ROWS = 5
ANY_MEMBER = "*"

RESHAPERS = frozenset(
    "add_module register_buffer register_forward_hook register_forward_pre_hook register_module "
    "register_parameter resize_ resize_as_ set_ squeeze_ t_ transpose_ unsqueeze_".split()
)
MUTATORS = RESHAPERS | frozenset(
    (
        "add append appendleft clear extend insert pop popitem remove reverse setdefault sort "
        "update"
    ).split()
)


_COMPOUND = frozenset({nodes.If, nodes.For, nodes.While, nodes.With, nodes.Try, nodes.Match})
_LEAVES = frozenset({str, int, float, bool, type(None), nodes.Name, nodes.Constant})


def kept(compute: Callable[..., T]) -> Callable[..., T]:
    """Keep the answers of a function of a module, and of nodes in it, with that module."""

    @wraps(compute)
    def cached(module: SourceModule, *parts: Any) -> T:
        key = (compute, *parts)
        if key not in module.derived:
            module.derived[key] = compute(module, *parts)
        answer: T = module.derived[key]
        return answer

    return cached


def walk(root: object) -> Iterator[nodes.Node]:
    pending: list[Any] = [root]
    while pending:
        part = pending.pop()
        kind = type(part)
        if kind is list or kind is tuple:
            pending += part
        elif kind not in _LEAVES:
            pending += astuple(part)
            if isinstance(part, nodes.Node):
                yield part
        elif kind is nodes.Name:
            yield part


def statements_in(block: list[nodes.Statement]) -> Iterator[nodes.Statement]:
    """The statements of one scope, in order, with those inside compound ones."""
    for statement in block:
        yield statement
        if type(statement) in _COMPOUND:
            yield from statements_in(_inner_statements(statement))


def _inner_statements(statement: nodes.Statement) -> list[nodes.Statement]:
    match statement:
        case nodes.If() | nodes.For() | nodes.While():
            return statement.body + statement.orelse
        case nodes.With(body=body):
            return body
        case nodes.Try(body=body, handlers=handlers, orelse=orelse, final=final):
            return body + [inner for handler in handlers for inner in handler.body] + orelse + final
        case nodes.Match(cases=cases):
            return [inner for case in cases for inner in case.body]
    return []


def targets_of(statement: Any) -> list[nodes.Node]:
    """The names, attributes and subscripts that a statement itself assigns or deletes."""
    kind = type(statement)
    if kind is nodes.Assign or kind is nodes.Delete:
        return _flattened(statement.targets)
    if kind is nodes.Stated:
        return [claim.target for claim in statement.claims]
    if kind in (nodes.Augmented, nodes.For) or (kind is nodes.Annotated and statement.value):
        return _flattened([statement.target])
    return (
        _flattened([target for _, target in statement.items if target])
        if kind is nodes.With
        else []
    )


def _flattened(targets: list[Any]) -> list[nodes.Node]:
    flat: list[nodes.Node] = []
    for target in targets:
        if type(target) is nodes.Display:
            flat += _flattened(target.items)
        else:
            flat.append(target.value if type(target) is nodes.Starred else target)
    return flat


def bound_names(statement: nodes.Statement) -> list[str]:
    if isinstance(statement, nodes.Function | nodes.Class):
        return [statement.name]
    if isinstance(statement, nodes.Import | nodes.ImportFrom):
        return [alias or name.partition(".")[0] for name, alias in statement.names]
    return [target.name for target in targets_of(statement) if type(target) is nodes.Name]


def changed_objects(statement: nodes.Statement) -> Iterator[nodes.Node]:
    """The expressions whose contents a statement changes, by assignment or by a method."""
    for target in targets_of(statement):
        if isinstance(target, nodes.Attribute | nodes.Subscript):
            yield target.value
    call = getattr(statement, "value", None)
    while type(call) is nodes.Call and type(call.function) is nodes.Attribute:
        if call.function.name in MUTATORS:
            yield call.function.value
        yield from (value for name, value in call.keywords if name == "out")
        call = call.function.value


def receivers(statement: nodes.Statement) -> list[str]:
    """The names whose methods a statement calls for their effect, or is decorated with."""
    if type(statement) is nodes.Evaluate:
        used = [statement.value]
    elif type(statement) is nodes.Function or type(statement) is nodes.Class:
        used = statement.decorators
    else:
        return []
    return [name for name in map(receiver_name, used) if name]


def receiver_name(node: nodes.Expression) -> str | None:
    """`a` for `a.b` and `a.b(...)`."""
    method = node.function if type(node) is nodes.Call else node
    return root_name(method) if type(method) is nodes.Attribute else None


def root_name(node: nodes.Node) -> str | None:
    while isinstance(node, nodes.Attribute | nodes.Subscript):
        node = node.value
    return node.name if isinstance(node, nodes.Name) else None


def last_name(node: nodes.Node | None) -> str | None:
    """`c` for `a.b.c`, `a.b.c(...)` and `a.b.c[...]`."""
    if isinstance(node, nodes.Call):
        return last_name(node.function)
    if isinstance(node, nodes.Subscript):
        return last_name(node.value)
    return node.name if isinstance(node, nodes.Name | nodes.Attribute) else None


def definitions_in(block: list[nodes.Statement]) -> Iterator[nodes.Function | nodes.Class]:
    """Every function and class, however deeply nested."""
    for statement in statements_in(block):
        if isinstance(statement, nodes.Function | nodes.Class):
            yield statement
            yield from definitions_in(statement.body)


@kept
def globals_changed_by_functions(module: SourceModule) -> frozenset[str | None]:
    return frozenset(
        root_name(changed)
        for definition in all_definitions(module)
        for statement in statements_in(definition.body)
        for changed in changed_objects(statement)
    )


def calls_in_functions(module: SourceModule, *names: str) -> bool:
    """Whether some function has a statement that is a call of one of these names."""
    return any(
        type(statement) is nodes.Evaluate and last_name(statement.value) in names
        for definition in all_definitions(module)
        for statement in statements_in(definition.body)
    )


@kept
def is_memo(module: SourceModule, name: str) -> bool:
    """Whether a private global is known to one function alone, which keeps its results there."""
    if not name.startswith("_") or name in module.tree.global_names:
        return False
    if name not in globals_changed_by_functions(module):
        return False
    users = [
        statement
        for statement in module.tree.body
        if isinstance(statement, nodes.Function | nodes.Class)
        and any(type(node) is nodes.Name and node.name == name for node in walk(statement))
    ]
    return len(users) == 1 and type(users[0]) is nodes.Function and _returns_entry(users[0], name)


def _returns_entry(function: nodes.Function, table: str) -> bool:
    """Whether every result is read from the table, or is a variable that is stored in it."""
    stored = {
        last_name(statement.value)
        for statement in statements_in(function.body)
        if type(statement) is nodes.Assign and table in map(root_name, statement.targets)
    }
    read = {
        name
        for statement in statements_in(function.body)
        if type(statement) is nodes.Assign and receiver_name(statement.value) == table
        for name in bound_names(statement)
    }
    results = [root_name(result) if result else None for result in returned(function)]
    return bool(results) and all(name in {table, *stored, *read} - {None} for name in results)


def _are_names(args: list[nodes.Expression], first: str) -> bool:
    return [type(arg) for arg in args] == [nodes.Name] * 2 and last_name(args[0]) == first


def _is_member(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Attribute) and isinstance(node.value, nodes.Name)


def attributes_written(module: SourceModule, method: nodes.Function) -> frozenset[str]:
    """The attributes of `self` that a method assigns, or whose contents it changes."""
    return members_written(module, method, method.parameters[0].name if method.parameters else "")


@kept
def members_written(module: SourceModule, function: nodes.Function, owner: str) -> frozenset[str]:
    """It includes ANY_MEMBER if a variable names the attribute."""
    written = set()
    for statement in statements_in(function.body):
        for node in (*targets_of(statement), *changed_objects(statement)):
            while isinstance(node, nodes.Subscript | nodes.Attribute) and not _is_member(node):
                node = node.value
            match node:
                case nodes.Attribute(value=nodes.Name(name=name)) if name == owner:
                    written.add(node.name)
        match statement:
            case nodes.Evaluate(value=nodes.Call(args=args) as call):
                if last_name(call) in ("register_buffer", "register_parameter", "setattr"):
                    written |= {str(a.value) for a in args[:2] if isinstance(a, nodes.Constant)}
                if last_name(call) == "setattr" and _are_names(args[:2], owner):
                    written.add(ANY_MEMBER)
    return frozenset(written)


@kept
def attributes_called(module: SourceModule, cls: nodes.Class) -> frozenset[str]:
    """The attributes that a class's `forward` methods call or loop over."""
    forwards = [s for s in cls.body if isinstance(s, nodes.Function) and "forward" in s.name]
    used = (
        node.function if isinstance(node, nodes.Call) else node.iterable
        for node in walk(forwards)
        if isinstance(node, nodes.Call | nodes.For)
    )
    return frozenset(filter(None, map(last_name, used)))


@kept
def names_called(module: SourceModule, function: nodes.Function) -> frozenset[str | None]:
    return frozenset(last_name(node) for node in walk(function.body) if type(node) is nodes.Call)


@kept
def calls_by_name(module: SourceModule) -> dict[str | None, list[nodes.Call]]:
    calls: dict[str | None, list[nodes.Call]] = {}
    for node in walk(module.tree.body):
        if type(node) is nodes.Call and type(node.function) is nodes.Name:
            calls.setdefault(node.function.name, []).append(node)
    return calls


@kept
def may_change_layers(module: SourceModule, name: str) -> bool:
    """Whether a function of this name in the module, or one that it calls, changes an object."""
    reached = [name]
    for wanted in reached:
        for node in all_definitions(module):
            if isinstance(node, nodes.Function) and node.name == wanted:
                changes = any(any(changed_objects(s)) for s in statements_in(node.body))
                if changes or attributes_written(module, node):
                    return True
                reached += (n for n in names_called(module, node) if n and n not in reached)
    return False


@kept
def all_definitions(module: SourceModule) -> list[nodes.Function | nodes.Class]:
    return list(definitions_in(module.tree.body))


@kept
def outer_effects(module: SourceModule, function: nodes.Function) -> tuple[list[str], list[str]]:
    """The outer names that a function rebinds, and the names whose contents it changes."""
    inner = list(statements_in(function.body))
    rebound = [name for s in inner if isinstance(s, nodes.Declare) for name in s.names]
    changed = (root_name(node) for statement in inner for node in changed_objects(statement))
    return rebound, list(filter(None, changed))


@kept
def method_names(module: SourceModule) -> frozenset[str]:
    classes = (d for d in all_definitions(module) if isinstance(d, nodes.Class))
    return frozenset(s.name for cls in classes for s in cls.body if isinstance(s, nodes.Function))


@kept
def imported_roots(module: SourceModule) -> frozenset[str]:
    roots = set()
    for statement in statements_in(module.tree.body):
        if isinstance(statement, nodes.Import):
            roots |= {name.partition(".")[0] for name, _ in statement.names}
        elif isinstance(statement, nodes.ImportFrom) and not statement.level:
            roots.add(statement.module.partition(".")[0])
    return frozenset(roots)


def defines_table(node: nodes.Assign) -> bool:
    """Whether a statement names a long dict of records."""
    value = node.value
    table = value.args[0] if type(value) is nodes.Call and len(value.args) == 1 else value
    return (
        all(type(target) is nodes.Name for target in node.targets)
        and type(table) is nodes.Dict
        and len(table.items) >= MIN_TABLE_ROWS
        and all(type(row) is nodes.Call and not row.args for _, row in table.items)
    )


def is_placeholder(function: nodes.Function) -> bool:
    """Whether a function only raises, as one that subclasses must implement does."""
    first = function.body[0]
    return type(first) is nodes.Raise and last_name(first.value) == "NotImplementedError"


def returned(function: nodes.Function) -> list[nodes.Expression | None]:
    return [s.value for s in statements_in(function.body) if isinstance(s, nodes.Return)]


def returns_nothing(function: nodes.Function) -> bool:
    return all(
        value is None or (isinstance(value, nodes.Constant) and not value.value)
        for value in returned(function)
    )


def captured_names(pattern: nodes.Pattern) -> Iterator[str]:
    for part in walk(pattern):
        if isinstance(part, nodes.MatchCapture) and part.name:
            yield part.name
        elif isinstance(part, nodes.MatchMapping) and part.rest:
            yield part.rest


def declared_types(annotation: nodes.Node | None) -> set[str]:
    """The last names of the types in a union, as `{"int", "None"}` for `Optional[int]`."""
    match annotation:
        case None:
            return set()
        case nodes.Constant(value=value):
            return {part.strip().rpartition(".")[2] for part in str(value).split("|")}
        case nodes.Binary(left=left, right=right):
            return declared_types(left) | declared_types(right)
        case nodes.Display(items=items):
            return {name for item in items for name in declared_types(item)}
        case nodes.Subscript(value=owner, index=index) if last_name(owner) in ("Optional", "Union"):
            return declared_types(index) | ({"None"} if last_name(owner) == "Optional" else set())
    return {last_name(annotation) or "object"}


def is_optional(annotation: nodes.Node | None) -> bool:
    return "None" in declared_types(annotation)
