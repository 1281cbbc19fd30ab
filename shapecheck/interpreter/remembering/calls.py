"""Deciding which calls to remember, and finding the one that a new call repeats.

A repeated call is charged its steps and leaves the same state, so only time is saved. A scenario
has a memory of its own: whatever a call adds to its logs, the recorded call has added already.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from shapecheck.interpreter.remembering.fingerprints import Fingerprint, UnfitError
from shapecheck.interpreter.remembering.recordings import Recording, read_again, record
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.memory import Habit
from shapecheck.interpreter.values import MISSING, FunctionValue, Keywords, Value
from shapecheck.interpreter.verdicts.exceptions import NEAR_FRAMES

Call = Callable[[Frame, FunctionValue, list[Value], Keywords], Value]

LEAST_STEPS = 40  # a shorter call is made sooner than it is looked up
MAX_DEPTH = 60
MAX_VARIANTS = 4
PARTS_PER_STEP = 8  # of a fingerprint, which take about as long to make
STEPS_PER_TRY = 10
PATIENCE = 16  # one step in so many may go on tries that have not paid so far


def call(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords, run_it: Call
) -> Value:
    run, node = frame.run, function.node
    budget, habit = run.budget, run.memory.habits.get(node)
    left = budget.left
    if habit is not None and habit.credit > 0 and is_ordinary(frame, function):
        result = _look_up(frame, function, args, kwargs, run_it, habit)
    else:
        result = run_it(frame, function, args, kwargs)
    steps = left - budget.left
    if habit is not None:
        habit.steps = max(habit.steps, steps)
        habit.credit += steps // PATIENCE
    elif steps >= LEAST_STEPS and node.name != "__call__":  # that only passes the call on
        run.memory.habits.setdefault(node, Habit(steps, credit=steps + 4 * STEPS_PER_TRY))
    return result


def is_ordinary(frame: Frame, function: FunctionValue) -> bool:
    run = frame.run
    return (
        not run.heap.timeless
        and frame.depth < MAX_DEPTH
        and run.excursion.last_fork is None
        and run.imports.decorated is MISSING
        and function.node is not run.exploration.entry_point
    )


def _look_up(
    frame: Frame,
    function: FunctionValue,
    args: list[Value],
    kwargs: Keywords,
    run_it: Call,
    habit: Habit,
) -> Value:
    run = frame.run
    fingerprint = Fingerprint(run, limit=2 * PARTS_PER_STEP * habit.steps)
    try:
        key = fingerprint.of((function, len(args), *args, *kwargs.items()))
        variants = habit.calls.setdefault((*key, *circumstances(frame, function)), [])
        found = _repeated(frame, fingerprint, variants)
    except UnfitError:
        return run_it(frame, function, args, kwargs)
    finally:
        habit.credit -= STEPS_PER_TRY + len(fingerprint.parts) // PARTS_PER_STEP
    if found is not None and found.is_affordable(run):
        habit.credit += found.steps
        return found.replay(frame, fingerprint.objects)
    if found is not None:
        return run_it(frame, function, args, kwargs)
    result, made = record(frame, fingerprint, partial(run_it, frame, function, args, kwargs))
    if made is not None:
        variants[:] = [made, *variants[: MAX_VARIANTS - 1]]
    return result


def _repeated(
    frame: Frame, fingerprint: Fingerprint, variants: list[Recording]
) -> Recording | None:
    mark = fingerprint.mark()
    for variant in variants:
        if fingerprint.of(read_again(frame, variant.reads)) == variant.surroundings:
            return variant
        fingerprint.go_back(mark)
    return None


def circumstances(frame: Frame, function: FunctionValue) -> tuple[Any, ...]:
    """All else that can bear on a call which meets no failure."""
    run = frame.run
    inside = {outer.function.node.name for outer in frame.chain() if outer.function}
    handlers = [
        (frame.depth - holder.depth, caught)
        for holder, caught in run.verdicts.handlers
        if frame.depth - holder.depth < NEAR_FRAMES
    ]
    return (
        frame.site if function.scope.module.source.is_prelude else None,
        "__init__" in inside,
        "forward" in inside,
        run.presumed,
        run.exploration.is_looping,
        run.autocast,
        *run.placing.summary,
        run.default_dtype,
        run.exploration.layer_depth,
        len(run.imports.replaced_methods),
        *handlers,
    )
