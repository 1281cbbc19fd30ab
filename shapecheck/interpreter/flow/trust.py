"""Whether a failure under an undecided condition is worth reporting.

The line does fail if it is reached, so the one risk is a condition that is false for just the
values that are here.
"""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.certainty import conventions
from shapecheck.interpreter.state.frame import Frame, Guard
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Choice, Condition, Derived, External, Value
from shapecheck.rules.metadata import Rank
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.sizes import Poly, Quotient, Source
from shapecheck.tensors.unknowns import Element, Number, Unknown

MAX_PARTS = 64
MAX_DEPTH = 6
LATE_ROUND = 32


def guards_for(frame: Frame, condition: Condition) -> tuple[Guard, Guard]:
    """The guards over the arm where a condition holds, and over the other one."""
    run, subject = frame.run, condition.subject
    if frame.is_entry and not frame.rounds:
        # With symbolic arguments, the values that are here are all the values there are.
        is_free = run.presumed or not any(_bears_on_shapes(run, part) for part in _parts(subject))
        yes = no = is_free
    else:
        yes, no = (_is_beside_the_point(run, arm) for arm in (condition, condition.negated()))
    return Guard(condition, yes, True, yes or no), Guard(condition.negated(), no, True, yes or no)


def _is_beside_the_point(run: Run, condition: Condition, depth: int = 0) -> bool:
    """Whether a condition asks only about steps, chance, data values or a caller's options."""
    subject, outcome = condition
    if any(_bears_on_shapes(run, part) for part in _parts(subject)) or depth > MAX_DEPTH:
        return False
    if subject.from_caller or _is_measured(subject):
        return True
    if type(subject) is Choice:
        arms = [arm for arm in (subject.yes, subject.no) if isinstance(arm, Unknown)]
        tests = [Condition(subject.condition.subject, way) for way in (True, False)]
        is_idle = bool(arms) and _is_only_a_join(run, subject.condition.subject)
        return (is_idle or any(_is_beside_the_point(run, t, depth + 1) for t in tests)) and all(
            _is_beside_the_point(run, Condition(arm, outcome), depth + 1) for arm in arms
        )
    if type(subject) is not Derived:
        return False
    if subject.operator == "not" and isinstance(subject.operands[0], Unknown):
        return _is_beside_the_point(run, Condition(subject.operands[0], not outcome), depth + 1)
    parts = list(_parts(subject))
    if subject.operator not in ("==", "<=", "%"):
        return False
    if any(map(_is_measured, parts)) or any(map(_is_periodic, parts)):
        return True
    if any(map(is_count, subject.operands)) and any(map(_is_late, subject.operands)):
        return True
    # A widened state stands for the late rounds of a loop, and may leave out the first ones.
    larger = subject.operands[outcome]
    return subject.operator == "<=" and any(map(is_count, _parts(larger)))


def _is_only_a_join(run: Run, subject: Unknown) -> bool:
    """Whether no test in the source lies behind it, as between the exits of a loop."""
    return type(subject) is Unknown and not (run.presumed or subject.loss or subject.name)


def _is_late(value: Value) -> bool:
    """Whether it is a number of steps that widened rounds reach, as the size of a rollout."""
    return type(value) in (int, float) and value >= LATE_ROUND


def _is_measured(value: Value) -> bool:
    """Whether this is a loss, a token, a random number or the time."""
    if type(value) is External:
        return conventions.varies_by_run(value.path)
    return type(value) is Element or (type(value) is Number and value.kind is Kind.FLOAT)


def is_count(value: Value) -> bool:
    return isinstance(value, Poly) and any(s.counts and not s.whole_axis for s in value.symbols)


def _is_periodic(value: Value) -> bool:
    if type(value) is Derived:
        return value.operator == "%" and any(map(is_count, _parts(value.operands[0])))
    return is_count(value) and any(type(a) is Quotient for term in value.terms for a in term)


def _bears_on_shapes(run: Run, value: Value) -> bool:
    if isinstance(value, Poly):
        return any(
            s.source is Source.AXIS
            or (s.source is Source.OPAQUE and (s.whole_axis or not (s.counts or is_count(value))))
            for s in value.symbols
        )
    if type(value) is External and (
        conventions.varies_by_run(value.path) or "version" in value.path
    ):
        return "version" in value.path
    is_inspection = isinstance(value, Unknown) and value in run.unknowns.inspections
    return is_inspection or isinstance(value, Rank | tuple)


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
