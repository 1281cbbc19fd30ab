"""Deciding whether a value is true, and learning from a condition that is taken to hold."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    OPEN,
    Choice,
    Condition,
    Derived,
    DictValue,
    External,
    Instance,
    ListValue,
    Value,
    size_of,
)
from shapecheck.rules.metadata import Rank
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import doubt, equal, learn_equal
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Element, Many, Unknown


def settle(run: Run, value: Value) -> Value:
    """The value with what the current path knows about it."""
    while isinstance(value, Unknown):
        if value in run.narrowed:
            return run.narrowed[value]
        if type(value) is Choice:
            subject, positive = value.condition
            outcome = run.truths.get(subject)
            if outcome is None:
                break
            value = value.yes if outcome == positive else value.no
        elif type(value) is Rank and value.of.rank is not None:
            return value.of.rank
        else:
            break
    return value


def truth(run: Run, value: Value) -> bool | Condition:
    """Instances with `__bool__` or `__len__` are the caller's to handle."""
    if type(value) in CONSTANT_TYPES:
        return bool(value)
    if isinstance(value, Unknown):
        value = settle(run, value)
        return _unknown_truth(run, value) if isinstance(value, Unknown) else truth(run, value)
    if isinstance(value, Poly):
        answer = equal(value, 0)
        return negate(truth(run, run.derive("==", value, 0) if answer is None else answer))
    if isinstance(value, ListValue):
        return value.is_iterator or truth(run, value.items)
    if isinstance(value, tuple | range):
        if isinstance(value, range) or not all(isinstance(item, Many) for item in value):
            return bool(value)
        return bool(value) and _unknown_truth(run, run.derive("filled", Unknown(), value))
    if isinstance(value, DictValue):
        if any(key != OPEN and is_present(item) for key, item in value.cells.items()):
            return True
        return bool(value.cells) and Condition(Unknown())
    if isinstance(value, Instance) and (value.cls.is_open or has_own_truth(value)):
        return Condition(Unknown())
    return Condition(Element(Kind.BOOL)) if isinstance(value, Tensor) else value is not MISSING


def has_own_truth(value: Instance) -> bool:
    return value.cls.lookup("__bool__") is not MISSING or value.cls.lookup("__len__") is not MISSING


def negate(answer: bool | Condition) -> bool | Condition:
    return not answer if isinstance(answer, bool) else answer.negated()


def as_value(run: Run, answer: bool | Condition) -> Value:
    if isinstance(answer, bool):
        return answer
    negation = run.derive("not", answer.subject)
    return run.derive("not", negation) if answer.positive else negation


def is_present(value: Value) -> bool:
    """Whether a cell holds something on every path."""
    if type(value) is Choice:
        return is_present(value.yes) and is_present(value.no)
    return value is not MISSING


def across(run: Run, value: Value, pure: Callable[[Value], Value]) -> Value:
    """Apply a function without effects to each value that a choice may be."""
    value = settle(run, value)
    if type(value) is not Choice:
        return pure(value)
    yes, no = across(run, value.yes, pure), across(run, value.no, pure)
    return yes if yes is no else Choice(value.condition, yes, no)


def or_else(run: Run, value: Value, fallback: Value) -> Value:
    """The value, with the fallback on the paths where it is absent."""
    if is_present(value):
        return value
    return across(run, value, lambda arm: fallback if arm is MISSING else arm)


def without_absence(value: Value) -> Value:
    if type(value) is not Choice:
        return value
    yes, no = without_absence(value.yes), without_absence(value.no)
    return no if yes is MISSING else yes if no is MISSING else Choice(value.condition, yes, no)


def suppose(run: Run, condition: Condition) -> None:
    subject, outcome = condition
    run.heap.write(run.truths, subject, outcome)
    if type(subject) is Choice:
        _suppose_choice(run, subject, outcome)
    elif type(subject) is Derived and outcome:
        if subject.operator in ("==", "is"):
            _suppose_equal(run, *subject.operands)
        elif subject.operator == "is tensor":
            run.heap.write(run.narrowed, subject.operands[0], tensor_behind(subject.operands[0]))


def note_tested(run: Run, condition: Condition) -> None:
    """Code that has a branch for a size being 0 or 1 shows that it may be."""
    subject = condition.subject
    if subject in run.unknowns.tested:
        return
    run.unknowns.tested.add(subject)
    if type(subject) is Choice:
        for value in (subject.condition.subject, subject.yes, subject.no):
            if isinstance(answer := truth(run, value), Condition):
                note_tested(run, answer)
    elif type(subject) is Derived and subject.operator in ("==", "<="):
        for tested, bound in (subject.operands, subject.operands[::-1]):
            size = size_of(tested) if bound in (0, 1, 2) and type(bound) is int else None
            if isinstance(size, Poly) and len(size.terms) == 1:
                doubt(size)


def _unknown_truth(run: Run, value: Unknown) -> bool | Condition:
    outcome: bool | None = run.truths.get(value)
    if outcome is not None:
        return outcome
    if type(value) is Derived and value.operator == "not":
        return negate(truth(run, value.operands[0]))
    if type(value) is Choice:
        yes, no = _arm_truths(run, value)
        if isinstance(yes, bool) and isinstance(no, bool):
            return yes if yes == no else value.condition if yes else value.condition.negated()
    if type(value) is External and (value.is_object or value.path == "typing.TYPE_CHECKING"):
        return value.is_object
    return Condition(value)


def _arm_truths(run: Run, choice: Choice) -> tuple[bool | Condition, bool | Condition]:
    subject, positive = choice.condition
    yes, no = truth(run, choice.yes), truth(run, choice.no)
    if type(yes) is Condition and yes.subject is subject:
        yes = yes.positive == positive
    if type(no) is Condition and no.subject is subject:
        no = no.positive != positive
    return yes, no


def _suppose_choice(run: Run, choice: Choice, outcome: bool) -> None:
    """If one arm cannot give the outcome, the other was taken and gave it."""
    yes, no = _arm_truths(run, choice)
    for other, taken, condition in (
        (no, yes, choice.condition),
        (yes, no, choice.condition.negated()),
    ):
        if other is (not outcome):
            suppose(run, condition)
            if isinstance(taken, Condition):
                suppose(run, taken if outcome else taken.negated())
            return


def _suppose_equal(run: Run, left: Value, right: Value) -> None:
    for unknown, other in ((left, right), (right, left)):
        if type(unknown) is Rank and type(other) is int and 0 <= other <= 64:
            unknown.of.has_rank(other)
            return
        if isinstance(unknown, Unknown) and (other is None or type(other) in (str, bool)):
            run.heap.write(run.narrowed, unknown, other)
            return
    if isinstance(left, Unknown | Poly | int) and isinstance(right, Unknown | Poly | int):
        sizes = size_of(left), size_of(right)
        if sizes[0] is not None and sizes[1] is not None:
            learn_equal(sizes[0], sizes[1])
