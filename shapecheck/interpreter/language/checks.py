"""An `assert`, or a guarded `raise`, on sizes that the run in progress trips."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.certainty import conventions
from shapecheck.findings import codes
from shapecheck.interpreter.language import expressions
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import ListValue, Value, queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import show_dims, show_size

_SIZE_CALLS = frozenset({"dim", "len", "list", "ndimension", "numel", "size", "tuple"})
_OF_TENSORS = frozenset({"dim", "ndim", "ndimension", "numel", "shape", "size"})


def only_raises(block: list[nodes.Statement]) -> bool:
    return (
        bool(block)
        and type(block[-1]) is nodes.Raise
        and all(type(statement) in (nodes.Assign, nodes.Evaluate) for statement in block[:-1])
    )


def report_tripped(frame: Frame, test: nodes.Expression) -> None:
    run = frame.run
    if run.verdicts.is_muted or frame.module.source.is_prelude or not _is_plain(test):
        return
    leaves = {source_text(leaf): leaf for leaf in _leaves(test)}
    names = {queries.last_name(part) or "" for part in queries.walk(test)}
    reads_shape = not names.isdisjoint(_OF_TENSORS)
    if run.presumed and (frame.guards or (frame.is_entry and not reads_shape)):
        return  # it refuses arguments that nobody passed
    in_class = frame.function is not None and frame.function.scope.owner is not None
    divides = in_class and any(
        type(p) is nodes.Binary and p.operator == "%" for p in queries.walk(test)
    )
    if not (reads_shape or divides or any(map(conventions.is_size, names))):
        return
    with run.verdicts.muted():
        values = {text: _shown(frame, expressions.evaluate(frame, n)) for text, n in leaves.items()}
    if run.presumed and not reads_shape and "0" in values.values():
        return  # the default is a placeholder, and the check makes the option a required one
    if values and None not in values.values():
        frame.node, frame.operands = test, ()
        sizes = " and ".join(f"`{text}` is {value}" for text, value in values.items())
        failures.report(frame, ViolationError(codes.FAILING_CHECK, f"this check fails, as {sizes}"))


def _is_plain(test: nodes.Expression) -> bool:
    """Whether it compares things that can be evaluated again without effects."""
    parts = list(queries.walk(test))
    calls = (queries.last_name(part) for part in parts if type(part) is nodes.Call)
    return (
        any(type(part) in (nodes.Compare, nodes.Binary) for part in parts)
        and _SIZE_CALLS.issuperset(calls)
        and not any(type(part) in (nodes.Walrus, nodes.Yield, nodes.Await) for part in parts)
    )


def _leaves(node: nodes.Expression) -> Iterator[nodes.Expression]:
    match node:
        case nodes.Boolean(left=left, right=right) | nodes.Binary(left=left, right=right):
            parts = [left, right]
        case nodes.Compare(left=left, comparisons=comparisons):
            parts = [left, *(operand for _, operand in comparisons)]
        case nodes.Unary(operand=operand):
            parts = [operand]
        case nodes.Display(items=items):
            parts = items
        case _:
            parts = []
            if type(node) is not nodes.Constant:
                yield node
    for part in parts:
        yield from _leaves(part)


def _shown(frame: Frame, value: Value) -> str | None:
    """None for anything but a size or a shape."""
    sizes = value.items if type(value) is ListValue else value
    if isinstance(sizes, tuple):
        return show_dims(sizes) if all(type(size) in (int, Poly) for size in sizes) else None
    return show_size(value) if type(value) in (int, Poly) else None
