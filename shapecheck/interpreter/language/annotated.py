"""jaxtyping annotations: they give shapes to arguments, and are checked where they stand."""

from __future__ import annotations

import re

from shapecheck.interpreter import libraries
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.language import expressions
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import FunctionValue, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.annotations import Annotation
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Unknown

_QUOTED = re.compile(r"""\s*([\w.]+)\[\s*([\w.]+)\s*,\s*(["'])(.*)\3\s*\]\s*""")


def may_have_shapes(source: SourceModule, function: nodes.Function) -> bool:
    written = [function.returns, *(parameter.annotation for parameter in function.parameters)]
    return not source.is_prelude and any(_is_candidate(source, node) for node in written)


def _is_candidate(source: SourceModule, node: nodes.Node | None) -> bool:
    if node is None:
        return False
    if "jaxtyping" in queries.imported_roots(source):
        return True
    # An alias from another file. Following every imported name would mean reading those files.
    return isinstance(node, nodes.Name) and node.name in _names_from_siblings(source)


@queries.kept
def _names_from_siblings(source: SourceModule) -> frozenset[str]:
    return frozenset(
        name
        for statement in queries.statements_in(source.tree.body)
        if isinstance(statement, nodes.ImportFrom)
        and re.search("typ|shape|alias|annotat", statement.module.rpartition(".")[2])
        and (statement.level or not libraries.is_modelled(statement.module))
        for name in queries.bound_names(statement)
    )


def meaning_of(scope: Frame, node: nodes.Expression | None) -> Value:
    """An Annotation, a tuple of meanings, or None."""
    if node is None or not _is_candidate(scope.module.source, node):
        return None
    meanings = scope.run.meanings
    if node not in meanings:
        meanings[node] = scope.run.at_import_time(lambda: _evaluate(scope, node), None)
    return meanings[node]


def _evaluate(scope: Frame, node: nodes.Expression) -> Value:
    match node:
        case nodes.Constant(value=str(text)):
            quoted = _QUOTED.fullmatch(text)
            if quoted is None:
                return _evaluate(scope, _dotted(text)) if re.fullmatch(r"[\w.]+", text) else None
            parts: list[nodes.Expression] = [_dotted(quoted[2]), nodes.Constant(node.id, quoted[4])]
            index = nodes.Display(node.id, "tuple", parts)
            return _evaluate(scope, nodes.Subscript(node.id, _dotted(quoted[1]), index))
        case nodes.Binary(operator="|", left=left, right=nodes.Constant(value=None)):
            return _evaluate(scope, left)
        case nodes.Subscript(value=owner, index=nodes.Display(items=items)) if queries.last_name(
            owner
        ) in ("tuple", "Tuple"):
            is_open = any(isinstance(item, nodes.Special) for item in items)
            return None if is_open else tuple(_evaluate(scope, item) for item in items)
        case nodes.Name() | nodes.Attribute() | nodes.Subscript():
            quiet = Frame(scope.run, scope.module, scope.cells, scope.outer, None)
            value = expressions.evaluate(quiet, node)
            return value if isinstance(value, Annotation) else None
    return None


def _dotted(text: str) -> nodes.Expression:
    first, *rest = text.split(".")
    node: nodes.Expression = nodes.Name(-1, first)
    for name in rest:
        node = nodes.Attribute(-1, node, name)
    return node


def check_arguments(caller: Frame, inner: Frame, function: FunctionValue) -> None:
    inner.names = {}
    for parameter in function.node.parameters:
        if parameter.kind not in ("*", "**"):
            meaning = meaning_of(function.scope, parameter.annotation)
            value = inner.cells[parameter.name]
            is_optional = parameter.default is not None or queries.is_optional(parameter.annotation)
            if not (is_optional and isinstance(settle(inner.run, value), Unknown)):
                inner.cells[parameter.name] = _check(caller, meaning, value, inner.names, False)


def check_return(frame: Frame, node: nodes.Return, value: Value) -> Value:
    if frame.function is None or frame.names is None or frame.function.node.is_generator:
        return value
    written = frame.function.node.returns
    if queries.is_optional(written) and isinstance(value, Unknown):
        return value
    frame.node, frame.operands = node.value or node, ()
    meaning = meaning_of(frame.function.scope, written)
    return _check(frame, meaning, value, dict(frame.names), frame.is_entry)


def check_assignment(frame: Frame, node: nodes.Annotated, value: Value) -> Value:
    meaning = meaning_of(frame, node.annotation)
    if meaning is None or (queries.is_optional(node.annotation) and isinstance(value, Unknown)):
        return value
    frame.node, frame.operands = node.value, ()
    # Nothing checks these at run time, so one name may serve several sizes in turn.
    return _check(frame, meaning, value, dict(frame.names or {}), frame.is_entry)


def _check(
    frame: Frame, meaning: Value, value: Value, names: dict[str, object], declared: bool
) -> Value:
    run = frame.run
    value = settle(run, value)
    if type(meaning) is tuple and type(value) is tuple and len(meaning) == len(value):
        pairs = zip(meaning, value, strict=True)
        return tuple(_check(frame, part, item, names, declared) for part, item in pairs)
    if not isinstance(meaning, Annotation):
        return value
    if type(value) is Unknown and not value.is_number and not meaning.is_numpy:
        run.heap.write(run.narrowed, value, tensor_behind(value))
        value = tensor_behind(value)
    if type(value) is not Tensor:
        return value
    run.frame = frame
    try:
        meaning.check(run.current(value), names, declared=declared)
    except ViolationError as violation:
        failures.report(frame, violation)
        value = Unknown()
    failures.report_warnings(frame, None)
    return value
