"""What one round of a loop can take from the round before, as far as the syntax shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes

Loop = nodes.For | nodes.While

_OPTIMIZING = frozenset({"backward", "zero_grad"})
_LOGGING = frozenset("add_scalar debug info set_description set_postfix write".split())
_SEEING_ALL = frozenset({"eval", "exec", "globals", "locals"})


@dataclass(slots=True)
class Round:
    steering: set[str] = field(default_factory=set)  # names whose earlier value it may work with
    tallied: set[str] = field(default_factory=set)  # those that it only adds to, or prints
    sees_all: bool = False
    carried: set[str] = field(default_factory=set)  # it assigns them, and they steer the next

    def is_steered_by(self, name: str) -> bool:
        return self.sees_all or name in self.steering


def round_in(frame: Frame, loop: Loop) -> Round:
    return _round_of(frame.module.source, loop, frame.function and frame.function.node)


@queries.kept
def _round_of(source: SourceModule, loop: Loop, scope: object) -> Round:
    """`scope` is the function that the loop lies in, or None."""
    found = Round()
    if type(loop) is nodes.For:
        _follow(found, loop.body, set(queries.bound_names(loop)))
    elif type(loop) is nodes.While:
        found.steering.update(_names_in(loop.test))
        _follow(found, loop.body, set())
    assignments = (s for s in queries.statements_in(loop.body) if type(s) is not nodes.Augmented)
    found.carried = found.steering & {name for s in assignments for name in queries.bound_names(s)}
    found.steering |= _read_by_functions(source, scope)
    found.sees_all = not _SEEING_ALL.isdisjoint(found.steering)
    return found


@queries.kept
def counted_names(source: SourceModule) -> frozenset[str | None]:
    """The variables and attributes that get a new value from their old one."""
    names: set[str | None] = set()
    blocks = (source.tree.body, *(each.body for each in queries.all_definitions(source)))
    for statement in (inner for block in blocks for inner in queries.statements_in(block)):
        match statement:
            case nodes.Augmented(target=target):
                names.add(queries.last_name(target))
            case nodes.Assign(targets=[target], value=nodes.Binary() | nodes.Call() as value):
                name = queries.last_name(target)
                is_sum = type(value) is nodes.Binary or queries.last_name(value) in ("min", "max")
                if is_sum and name in map(queries.last_name, queries.walk(value)):
                    names.add(name)
    return frozenset(names)


@queries.kept
def optimizes(source: SourceModule, loop: Loop) -> bool:
    return takes_step(loop.body)


@queries.kept
def within_training(source: SourceModule, scope: object) -> set[nodes.Statement]:
    """The statements of a function, or of the top level, that lie in a training loop."""
    body = scope.body if isinstance(scope, nodes.Function) else source.tree.body
    return {
        inner
        for loop in queries.statements_in(body)
        if isinstance(loop, nodes.For | nodes.While) and optimizes(source, loop)
        for inner in queries.statements_in(loop.body)
    }


@queries.kept
def asks_for_first(source: SourceModule, loop: nodes.For) -> bool:
    """Whether it counts its rounds from 0 with `enumerate`, and tests the count against that."""
    match loop.iterable, loop.target:
        case (
            nodes.Call(function=nodes.Name(name="enumerate"), args=[_]) as call,
            nodes.Display(items=[nodes.Name(name=index), _]),
        ) if not call.keywords:
            return any(_is_first(part, index) for part in queries.walk(loop.body))
    return False


def _is_first(test: object, index: str) -> bool:
    match test:
        case nodes.Compare(
            left=nodes.Name(name=name), comparisons=[("==", nodes.Constant(value=0))]
        ):
            return name == index
    return False


def takes_step(block: list[nodes.Statement]) -> bool:
    calls = (s.value for s in queries.statements_in(block) if type(s) is nodes.Evaluate)
    return not _OPTIMIZING.isdisjoint(map(queries.last_name, calls))


@queries.kept
def slices(source: SourceModule, loop: Loop) -> bool:
    """Whether it may cut batches for itself, of which the last can be shorter."""
    parts = queries.walk(loop.body)
    return any(type(part) is nodes.Slice and any(_names_in(part)) for part in parts)


@queries.kept
def _read_by_functions(source: SourceModule, scope: object) -> set[str]:
    """The names of a scope that the functions defined in it may read."""
    body = scope.body if isinstance(scope, nodes.Function) else source.tree.body
    names: set[str] = set()
    for function in queries.walk(body):
        if type(function) is nodes.Function:
            own = {parameter.name for parameter in function.parameters}
            shared: set[str] = set()
            for statement in queries.statements_in(function.body):
                own.update(queries.bound_names(statement))
                shared.update(statement.names if type(statement) is nodes.Declare else ())
            names |= set(_names_in(function.body)) - own | shared
    return names


def _follow(found: Round, block: list[nodes.Statement], assigned: set[str]) -> set[str]:
    """Note what a block reads before it is assigned. Returns what is surely assigned after it."""
    assigned = set(assigned)

    def read(*parts: object) -> None:
        found.steering.update(name for name in _names_in(parts) if name not in assigned)

    def tally(*parts: object) -> None:
        found.tallied.update(name for name in _names_in(parts) if name not in assigned)

    for statement in block:
        match statement:
            case nodes.Assign(value=value) | nodes.Annotated(value=value):
                read(value, *_indirect_targets(statement))
                assigned.update(queries.bound_names(statement))
            case nodes.Augmented(target=nodes.Name() as target, operator="+" | "-", value=value):
                tally(target)
                read(value)
            case nodes.Evaluate(value=nodes.Call(function=function) as call):
                match function:
                    case nodes.Attribute(value=nodes.Name() as target, name="append"):
                        tally(target)
                        read(call.args)
                    case _ if _only_shows(call):
                        tally(call.args, call.keywords)
                        read(function)
                    case _:
                        read(call)
            case nodes.If(test=test, body=body, orelse=orelse):
                read(test)
                assigned = _follow(found, body, assigned) & _follow(found, orelse, assigned)
            case nodes.For(iterable=iterable, body=body, orelse=orelse):
                read(iterable, *_indirect_targets(statement))
                _follow(found, body, assigned.union(queries.bound_names(statement)))
                _follow(found, orelse, assigned)
            case nodes.While(test=test, body=body, orelse=orelse):
                read(test)
                _follow(found, body, assigned)
                _follow(found, orelse, assigned)
            case nodes.With(items=items, body=body):
                read([manager for manager, _ in items], *_indirect_targets(statement))
                inside = _follow(found, body, assigned.union(queries.bound_names(statement)))
                is_plain = all("grad" in (queries.last_name(each) or "") for each, _ in items)
                assigned = inside if is_plain else assigned  # others may end the block early
            case _:
                read(statement)
    return assigned


def _only_shows(call: nodes.Call) -> bool:
    is_method = type(call.function) is nodes.Attribute
    if queries.last_name(call) not in (_LOGGING if is_method else ("print",)):
        return False
    inner = (p for p in queries.walk([call.args, call.keywords]) if type(p) is nodes.Call)
    return all(not each.args or queries.last_name(each) in ("format", "len") for each in inner)


def _indirect_targets(statement: nodes.Statement) -> list[nodes.Node]:
    return [target for target in queries.targets_of(statement) if type(target) is not nodes.Name]


def _names_in(root: object) -> Iterator[str]:
    return (part.name for part in queries.walk(root) if type(part) is nodes.Name)
