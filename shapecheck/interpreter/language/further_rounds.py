"""Running a loop's body on a state that stands for all further rounds, until that settles."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.paths import Fork
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import settling
from shapecheck.interpreter.language.leaving import Unrolling
from shapecheck.interpreter.state.frame import Guard, Writes
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Condition, Role, Value
from shapecheck.tensors.tensor import unknown_tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_WIDENINGS = 5
MANY_STEPS = 100


def widen(
    unrolling: Unrolling, one_round: Callable[[], Value], trusted: bool, is_early: bool = False
) -> bool:
    """Make the state stand for any number of further rounds, none included.

    An early try gives up, with False, at a failure: exact rounds may show that for certain.
    """
    run = unrolling.frame.run
    widener, was_widening = Widener(run), run.exploration.is_widening
    foreseen = list(settling.foreseen(run, widener, unrolling.first_round))
    exact = [(cells, key, cells[key]) for cells, key, _ in foreseen]
    for write in foreseen:
        run.heap.write(*write)
    run.exploration.is_widening = True
    try:
        has_settled = _settle(unrolling, widener, one_round, trusted, is_early)
    finally:
        run.exploration.is_widening = was_widening
    if has_settled:
        unrolling.note_widening()
    for write in () if has_settled else exact:
        run.heap.write(*write)
    return has_settled


def _settle(
    unrolling: Unrolling,
    widener: Widener,
    one_round: Callable[[], Value],
    trusted: bool,
    is_early: bool,
) -> bool:
    frame, run = unrolling.frame, unrolling.frame.run
    guards = paths.count_guards(frame) + 1
    for attempt in range(MAX_WIDENINGS):
        found, start = len(run.verdicts.failures), run.budget.left
        operations, reports = run.tensors.operations, run.verdicts.reports
        with Fork(frame) as fork:
            epoch = run.heap.epoch
            path = fork.follow(Guard(Condition(Unknown(from_caller=trusted)), trusted), one_round)
            if is_early and not attempt and run.verdicts.reports > reports:
                del run.verdicts.failures[found:]
                return False
            if paths.has_ended(path):
                break
            widener.facts = {}, paths.facts_of(run, path.writes)
            writes = paths.join_writes(widener, {}, _to_older_cells(run, path.writes, epoch))
            changed = [w for w in writes.values() if paths.is_news(w[0], w[1])]
            is_costly = run.tensors.operations > operations or start - run.budget.left > MANY_STEPS
            if changed and is_costly and frame.owner is None:
                changed = settling.steering(frame, unrolling.node, widener, changed)
            if attempt == MAX_WIDENINGS - 1:
                writes |= {(id(c), key): (c, key, _anything(c.role)) for c, key, _ in changed}
            fork.finish(writes)
        if not changed:
            break
        # This round paired early state with any element, which a branch inside may rule out.
        run.verdicts.failures[found:] = [
            pair for pair in run.verdicts.failures[found:] if pair[1] <= guards
        ]
    return True


def _to_older_cells(run: Run, writes: Writes, epoch: int) -> Writes:
    """What the round made itself has no earlier state to be joined with, and is written back."""
    paths.apply(run, {place: w for place, w in writes.items() if w[0].born >= epoch})
    return {place: w for place, w in writes.items() if w[0].born < epoch}


def _anything(role: Role) -> Value:
    if role is Role.SEQUENCE:
        return (Many(),)
    return unknown_tensor() if role is Role.TENSORS else Unknown()
