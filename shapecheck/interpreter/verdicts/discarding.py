"""Reporting a statement such as `x.to(device)`, where the code goes on to use `x`."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Bound, Derived, Value, queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import exceptions, failures
from shapecheck.rules.registry import all_rules
from shapecheck.rules.signatures import signature_of
from shapecheck.rules.silent.discards import RETURNING, DiscardedError, changes_nothing
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor


def note_statement(frame: Frame, statement: nodes.Evaluate, result: Value) -> None:
    match statement.value:
        case nodes.Call(function=nodes.Attribute(value=owner, name=method)) if method in RETURNING:
            if frame.node is not statement.value or type(owner) not in _VARIABLES:
                return
        case _:
            return
    old, source = _receiver(frame, frame.operands[0]), frame.module.source
    if old is None or source.is_prelude or exceptions.is_expected(frame):
        return
    if not all(name is None or _takes(method, name) for name, _ in statement.value.keywords):
        return  # another class's method of that name, as with `inplace=True`
    if type(result) is Tensor and changes_nothing(method, old, result):
        return
    function = frame.function.node if frame.function else None
    if _is_used_after(source, function, statement, owner):
        failures.report(frame, DiscardedError(source_text(owner), method, frame.site), may_run=True)


_VARIABLES = (nodes.Name, nodes.Attribute)


def _takes(method: str, keyword: str) -> bool:
    rules = all_rules().get(f"Tensor.{method}", ())
    return any(signature_of(rule.check).takes(keyword) for rule in rules)


def _receiver(frame: Frame, callee: Value) -> Tensor | None:
    """Modules and batches have such methods too, and do change in place."""
    if type(callee) is Derived and callee.operator == "member":
        held = frame.run.narrowed.get(callee.operands[0])
    else:
        held = callee.receiver if type(callee) is Bound else None
    return frame.run.current(held) if type(held) is Tensor and not held.is_numpy else None


@queries.kept
def _is_used_after(
    source: SourceModule,
    function: nodes.Function | None,
    statement: nodes.Evaluate,
    variable: nodes.Expression,
) -> bool:
    """Tests and notebooks evaluate such calls just to see that they work, or what they give."""
    is_shown = function is None and queries.last_name(statement.value) not in ("to", "cuda")
    if is_shown or (function is not None and function.name.startswith("test")):
        return False
    if function is None and source.path.endswith(".ipynb") and statement in source.tree.body:
        return False
    statements = list(queries.statements_in((function or source.tree).body))
    if statement not in statements:
        return False
    text = source_text(variable)
    later = statements[statements.index(statement) + 1 :]
    repeated = source_text(statement.value.function) if type(statement.value) is nodes.Call else ""
    if repeated in map(source_text, _variables_in(later)):
        return False  # a later call may well do what this one was meant to
    return text.startswith("self.") or text in map(source_text, _variables_in(later))


def _variables_in(statements: list[nodes.Statement]) -> Iterator[nodes.Node]:
    kept = [each for each in statements if type(each) is not nodes.Delete]
    return (node for node in queries.walk(kept) if type(node) in _VARIABLES)
