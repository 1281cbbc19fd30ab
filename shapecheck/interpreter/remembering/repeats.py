"""A loop that calls a model or a function again, on a like state, gets a like outcome.

Unlike a remembered call, this one is not charged its steps: it is part of what a loop means here.
Only the outermost layer is treated so, and only a call that met no failure.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from shapecheck.interpreter import budgets
from shapecheck.interpreter.remembering import calls
from shapecheck.interpreter.remembering.fingerprints import UnfitError
from shapecheck.interpreter.remembering.likeness import Likeness, Snapshot
from shapecheck.interpreter.remembering.outcomes import ANY_EPOCH, Renewal
from shapecheck.interpreter.remembering.recordings import Recording, Write, read_again, watched
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.history import swap
from shapecheck.interpreter.state.memory import Reads
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, Cells, FunctionValue, Keywords, Role, Value
from shapecheck.interpreter.verdicts.failures import would_be_muted
from shapecheck.tensors.sizes import next_birth
from shapecheck.tensors.tensor import Tensor

MAX_VARIANTS = 3
NEAR_CALLS = 3  # a constructor that lies further up may be running a whole training
_CLOSED = frozenset({"__call__", "__init__", "forward"})  # within these, calls are exact


@dataclass(slots=True)
class _Earlier:
    given: Likeness  # it also keeps alive the objects whose ids are in the key
    reads: Reads
    read: list[Value]
    state: Snapshot
    birth: int
    kept: dict[int, Value]
    result: Value
    writes: list[Write]
    counts: tuple[int, ...]
    was_muted: bool = False  # then its losses did not count as checked


@contextmanager
def looping(frame: Frame) -> Iterator[None]:
    """Surrounds a loop. That of a layer goes over other layers, and repeats nothing."""
    exploration = frame.run.exploration
    before = exploration.is_looping
    if not (before or frame.run.presumed):
        names = [outer.function.node.name for outer in frame.chain() if outer.function]
        exploration.is_looping = "forward" not in names and "__init__" not in names[:NEAR_CALLS]
    frame.rounds += 1
    try:
        yield
    finally:
        frame.rounds -= 1
        exploration.is_looping = before


def applies(frame: Frame, function: FunctionValue) -> bool:
    run, name = frame.run, function.node.name
    if not run.exploration.is_looping or run.presumed:
        return False
    is_worthwhile = not function.scope.module.source.is_prelude or name in ("__call__", "__iter__")
    return is_worthwhile and run.evaluator.watcher is None and calls.is_ordinary(frame, function)


def call(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords, run_it: calls.Call
) -> Value:
    run = frame.run
    run.memory.spoiled += 1
    once = partial(_exactly, frame, function, args, kwargs, run_it)
    if function.node.name == "__init__":
        return once()
    given = Likeness(run)
    try:
        arguments = given.of(len(args), *args, *kwargs.items())
    except UnfitError:
        return once()
    key = function.node, id(function.scope), frame.site, arguments
    key += calls.circumstances(frame, function)
    is_muted = would_be_muted(frame)
    for earlier in run.memory.earlier.get(key, ()):
        if earlier.was_muted <= is_muted and (sizes := _match(frame, earlier, given)) is not None:
            return _again(frame, earlier, sizes)

    made, birth, left = Recording(), next_birth(), run.budget.left
    reports, counts = run.verdicts.reports, _counts(run)
    result, trail, _ = watched(run, made, once)
    if left - run.budget.left < budgets.STEPS_OF_A_COSTLY_CALL or run.verdicts.reports > reports:
        return result
    firsts = [*{(id(write[0]), write[1]): write for write in reversed(trail)}.values()][::-1]
    with suppress(UnfitError):
        with _undone([write for write in firsts if write[0].role is Role.FACTS]):
            is_unchanged = Likeness(run).of(len(args), *args, *kwargs.items()) == arguments
        if is_unchanged:
            gains = tuple(now - then for now, then in zip(_counts(run), counts, strict=True))
            given.named.append(function)
            earlier = _kept(frame, given, made, birth, result, firsts, gains)
            earlier.was_muted = is_muted
            run.memory.earlier[key] = [earlier, *run.memory.earlier.get(key, ())][:MAX_VARIANTS]
    return result


@contextmanager
def _undone(olds: list[Write]) -> Iterator[list[Write]]:
    """Put earlier values back for a while. Gives those that they replace."""
    news = [swap(*write) for write in olds]
    try:
        yield news
    finally:
        for write in news:
            swap(*write)


def _exactly(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords, run_it: calls.Call
) -> Value:
    exploration = frame.run.exploration
    exploration.is_looping = function.node.name not in _CLOSED
    try:
        return calls.call(frame, function, args, kwargs, run_it)
    finally:
        exploration.is_looping = True


def _counts(run: Run) -> tuple[int, ...]:
    tensors = run.tensors
    return run.verdicts.hazards, tensors.operations, tensors.trainings, run.recorder.successes


def _kept(
    frame: Frame,
    given: Likeness,
    made: Recording,
    birth: int,
    result: Value,
    firsts: list[Write],
    counts: tuple[int, ...],
) -> _Earlier:
    run = frame.run
    with _undone([write for write in firsts if _is_effect(run, given, write)]) as news:
        read = read_again(frame, made.reads)
        state = Snapshot(run, (*given.named, *read))
        for cells, _, _ in news:
            if cells.role in (Role.CONTENTS, Role.SEQUENCE):
                state.contents.setdefault(id(cells), (cells, dict(cells)))
    renewal = Renewal(run, made.epoch, birth, dict(state.members), {})
    writes = [
        (cells, key, renewal.of(value))
        for cells, key, value in news
        if type(key) is not Tensor or id(key) in state.members
    ]
    result = renewal.of(result)
    if not given.described.isdisjoint(id(getattr(v, "cells", v)) for v in renewal.kept.values()):
        raise UnfitError  # it hands on a container that it was given, and the next gets another
    return _Earlier(given, made.reads, read, state, birth, renewal.kept, result, writes, counts)


def _is_effect(run: Run, given: Likeness, write: Write) -> bool:
    """Not what was learned of sizes, or a change that left an argument as it was."""
    cells: Cells = write[0]
    if cells.role in (Role.FACTS, Role.BOUNDS):
        return cells is run.known and isinstance(write[1], type | str)
    return id(cells) not in given.described


def _match(frame: Frame, earlier: _Earlier, given: Likeness) -> dict[Any, Any] | None:
    """If all else is alike too, the present symbols for those of the earlier call."""
    run = frame.run
    then, now = Likeness(run, earlier.given.sizes), Likeness(run, given.sizes)
    read = zip(earlier.read, read_again(frame, earlier.reads), strict=True)
    try:
        for pairs in (read, earlier.state.differences(run)):
            for old, new in pairs:
                if old is not new and then.of(old) != now.of(new):
                    return None
    except UnfitError:
        return None
    return dict(zip(then.sizes, now.sizes, strict=True))


def _again(frame: Frame, earlier: _Earlier, sizes: dict[Any, Any]) -> Value:
    run = frame.run
    run.budget.spend(budgets.STEPS_PER_OPERATION + (len(earlier.state.contents) >> 4))
    renewal = Renewal(run, ANY_EPOCH, earlier.birth, earlier.kept, sizes)
    renewal.limit = float("inf")
    for cells, key, value in earlier.writes:
        run.heap.write(cells, key, value if value is MISSING else renewal.of(value))
    hazards, operations, trainings, successes = earlier.counts
    run.verdicts.hazards += hazards
    run.tensors.operations += operations
    run.tensors.trainings += trainings
    if successes:
        run.recorder.note_success(frame)
    if run.memory.reads is not None:
        run.memory.reads |= earlier.reads
    return renewal.of(earlier.result)
