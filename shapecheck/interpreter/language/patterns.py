"""The `match` statement."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.language import expressions, statements, variables
from shapecheck.interpreter.objects import attributes, classes, comparisons
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    OPEN,
    DictValue,
    ListValue,
    Value,
    has_runs,
    is_constant,
    payload_of,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import TorchSize, resolve_dims
from shapecheck.tensors.unknowns import Unknown


def run_match(frame: Frame, node: nodes.Match) -> Value:
    subject = expressions.evaluate(frame, node.subject)

    def from_case(position: int) -> Value:
        if position == len(node.cases):
            return None
        case = node.cases[position]
        checks = [lambda: _matches(frame, case.pattern, subject)]
        if (guard := case.guard) is not None:
            checks.append(lambda: expressions.evaluate(frame, guard))
        return expressions.choose(
            frame,
            _all(frame, checks),
            lambda: statements.execute(frame, case.body),
            lambda: from_case(position + 1),
        )

    return from_case(0)


def _all(frame: Frame, checks: list[Callable[[], Value]]) -> Value:
    if len(checks) <= 1:
        return checks[0]() if checks else True
    return expressions.choose(frame, checks[0](), lambda: _all(frame, checks[1:]), lambda: False)


def _all_match(frame: Frame, pairs: Iterable[tuple[nodes.Pattern, Value]]) -> Value:
    return _all(frame, [partial(_matches, frame, pattern, value) for pattern, value in pairs])


def _matches(frame: Frame, pattern: nodes.Pattern, subject: Value) -> Value:
    subject = settle(frame.run, subject)
    match pattern:
        case nodes.MatchValue(value=value):
            return comparisons.compare(frame, "==", subject, expressions.evaluate(frame, value))
        case nodes.MatchCapture(pattern=inner, name=name):
            if name is not None:
                variables.store(frame, name, subject)
            return True if inner is None else _matches(frame, inner, subject)
        case nodes.MatchOr(patterns=[first, *others]) if others:
            rest = partial(_matches, frame, nodes.MatchOr(pattern.id, others), subject)
            return expressions.choose(frame, _matches(frame, first, subject), lambda: True, rest)
        case nodes.MatchOr(patterns=[only]):
            return _matches(frame, only, subject)
        case nodes.MatchSequence(patterns=parts) if not isinstance(subject, Unknown):
            return _matches_sequence(frame, pattern, parts, payload_of(subject))
        case nodes.MatchMapping(items=items, rest=None) if isinstance(subject, DictValue):
            keys = [expressions.evaluate(frame, key) for key, _ in items]
            if all(map(is_constant, keys)) and OPEN not in subject.cells:
                values = (subject.cells[key] for key in keys)
                pairs = zip((part for _, part in items), values, strict=True)
                return all(key in subject.cells for key in keys) and _all_match(frame, pairs)
        case nodes.MatchMapping() if is_constant(subject) or isinstance(subject, tuple | ListValue):
            return False
        case nodes.MatchClass(kind=kind, patterns=[], keywords=keywords):
            fields = ((part, attributes.get(frame, subject, name)) for name, part in keywords)
            is_instance = classes.is_instance(frame, subject, expressions.evaluate(frame, kind))
            return _all(frame, [lambda: is_instance, lambda: _all_match(frame, fields)])
    return _undecided(frame, pattern)


def _matches_sequence(
    frame: Frame, pattern: nodes.Pattern, parts: list[nodes.Pattern], subject: Value
) -> Value:
    if not isinstance(subject, tuple | ListValue):
        return (
            False
            if is_constant(subject) or isinstance(subject, DictValue)
            else _undecided(frame, pattern)
        )
    items = subject.items if isinstance(subject, ListValue) else subject
    items = resolve_dims(items) if type(items) is TorchSize else items
    if has_runs(items):
        return _undecided(frame, pattern)
    for star, part in enumerate(parts):
        if isinstance(part, nodes.MatchCapture) and part.starred and len(items) >= len(parts) - 1:
            end = len(items) - (len(parts) - star - 1)
            items = (*items[:star], frame.run.heap.new_list(items[star:end]), *items[end:])
    return len(items) == len(parts) and _all_match(frame, zip(parts, items, strict=True))


def _undecided(frame: Frame, pattern: nodes.Pattern) -> Value:
    for name in queries.captured_names(pattern):
        variables.store(frame, name, Unknown())
    return Unknown()
