"""Whether a failure under an undecided condition is worth reporting.

The line does fail if it is reached, so the one risk is a condition that is false for just the
values that are here.
"""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Choice, Condition, Derived, External, Value
from shapecheck.rules.metadata import Rank
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.sizes import Poly, Quotient, Source
from shapecheck.tensors.unknowns import Element, Number, Unknown

MAX_PARTS = 64


def is_trusted(frame: Frame, condition: Condition) -> bool:
    run, subject = frame.run, condition.subject
    if frame.is_entry and not frame.rounds:
        # With symbolic arguments, the values that are here are all the values there are.
        return run.presumed or not any(
            _is_about_shapes(part)
            or (isinstance(part, Unknown) and part in run.unknowns.inspections)
            or (isinstance(part, External) and "version" in part.path)
            for part in _parts(subject)
        )
    if (
        type(subject) is Derived
        and subject.operator in ("==", "<=")
        and all(map(_varies_in_training, subject.operands))
    ):
        return True
    # A caller can set an option as it likes, but a helper may allow for shapes that never come.
    return subject.from_caller and not any(map(_is_about_shapes, _parts(subject)))


def _varies_in_training(value: Value) -> bool:
    """Whether this is a loss, a token, a random number, `step % 100` or a constant."""
    if isinstance(value, Poly):
        is_counter = not any(s.whole_axis or s.source is not Source.OPAQUE for s in value.symbols)
        return is_counter and any(type(a) is Quotient for term in value.terms for a in term)
    is_measure = type(value) is Number and value.kind is Kind.FLOAT
    return is_measure or type(value) in (int, float, Element)


def _is_about_shapes(value: Value) -> bool:
    if isinstance(value, Poly):
        return any(symbol.source is not Source.PARAMETER for symbol in value.symbols)
    return isinstance(value, Rank | tuple)


def _parts(value: Value) -> Iterator[Value]:
    pending = [value]
    for _ in range(MAX_PARTS):
        if not pending:
            return
        yield (part := pending.pop())
        if type(part) is Derived:
            pending += (o for o in part.operands if part.operator != "in" or type(o) is not tuple)
        elif type(part) is Choice:
            pending += part.condition.subject, part.yes, part.no
