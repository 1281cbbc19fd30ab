"""Following several paths through one piece of code, and joining them again.

A path's writes are collected from the undo trail and taken back, so that the next path starts
from the same state. A `return`, `break` or `continue` leaves its writes at a junction.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from shapecheck.interpreter.flow import conditions, trust
from shapecheck.interpreter.flow.joins import Facts, Joiner, same
from shapecheck.interpreter.state.frame import Frame, Guard, Meeting, Path, RaisedError, Writes
from shapecheck.interpreter.state.ledgers import Suspect
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, Cells, Choice, Condition, Role, Value
from shapecheck.tensors.unknowns import Unknown

DEAD: Value = object()  # the result of a path that does not go on


_arrivals = attrgetter("arrivals")


class Fork:
    """A point from which paths start. Use it as a context manager."""

    __slots__ = ("epoch", "frame", "mark", "run")

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.run = run = frame.run
        self.mark = len(run.heap.trail)
        self.epoch = run.heap.epoch
        waiting = _any_arrived(frame.junctions)
        for junction in frame.junctions:
            if junction.mark is None or (not waiting and junction.depth == len(frame.guards)):
                junction.mark = self.mark

    def __enter__(self) -> Fork:
        run = self.run
        run.heap.epochs += 1
        run.heap.epoch = run.heap.epochs
        run.budget.steps -= 3
        return self

    def __exit__(self, *_: object) -> None:
        self._restore_epoch()

    def follow(self, guard: Guard, code: Callable[[], Value]) -> Path:
        """Run one path and take it back. Its value is DEAD, or the RaisedError, if it ends."""
        self.frame.guards.append(guard)
        try:
            conditions.suppose(self.run, guard.condition)
            value = code()
        except RaisedError as raised:
            self.run.verdicts.hazards += 1
            value = raised.with_traceback(None)
        finally:
            self.frame.guards.pop()
        return Path(self.take_back(), value)

    def take_back(self) -> Writes:
        writes = collect(self.run, self.mark)
        undo(self.run, self.mark)
        return writes

    def finish(self, writes: Writes) -> None:
        self._restore_epoch()
        apply(self.run, writes)

    def keep(self) -> None:
        """Go on with the path in progress, as if there had been no fork."""
        self._restore_epoch()
        trail, epoch = self.run.heap.trail, self.run.heap.epoch
        trail[self.mark :] = [entry for entry in trail[self.mark :] if entry[0].born < epoch]

    def _restore_epoch(self) -> None:
        if not _any_arrived(self.frame.junctions):
            self.run.heap.epoch = self.epoch


class Junction:
    """Where paths that leave a function, a loop or one of its rounds meet."""

    __slots__ = ("arrivals", "depth", "epoch", "frame", "mark", "value")

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.depth = len(frame.guards)
        self.epoch = frame.run.heap.epoch
        self.mark: int | None = None
        self.arrivals: list[Path] = []
        self.value = DEAD

    def arrive(self, value: Value) -> None:
        frame = self.frame
        guards = frame.guards[self.depth :]
        inner = frame.junctions[frame.junctions.index(self) :]
        if self.mark is None or not (guards or _any_arrived(inner)):
            self.value = value
            return
        others_wait = _any_arrived(inner[1:])
        trusted = all(guard.trusted or guard.may_leave for guard in guards)
        if len(guards) == 1 and not others_wait:
            condition = guards[0].condition
        else:
            from_caller = all(guard.condition.subject.from_caller for guard in guards)
            condition = Condition(Unknown(from_caller=from_caller and not others_wait))
        guard = Guard(condition, trusted, any(guard.is_assumed for guard in guards))
        self.arrivals.append(Path(collect(frame.run, self.mark), value, guard))

    def gather(self, code: Callable[[], Value]) -> Value:
        """Run code, whose own result arrives last. DEAD if no path gets here."""
        frame, run = self.frame, self.frame.run
        frame.junctions.append(self)
        try:
            value = code()
        except RaisedError:
            if not self.arrivals:
                raise
            run.verdicts.hazards += 1
            value = DEAD
        finally:
            frame.junctions.pop()
        if value is DEAD:
            value = self.value
        if self.mark is None:
            return value
        if self.arrivals:
            value = self._merge(value, self.mark)
        elif not _any_arrived(frame.junctions):
            run.heap.epoch = self.epoch
        return value

    def _merge(self, value: Value, mark: int) -> Value:
        run = self.frame.run
        merged = self.arrivals.pop() if value is DEAD else Path(collect(run, mark), value)
        undo(run, mark)
        for path in reversed(self.arrivals):
            merged = join(run, path.guard and path.guard.condition, path, merged)
        if not _any_arrived(self.frame.junctions):
            run.heap.epoch = self.epoch
        apply(run, merged.writes)
        return merged.value


def _any_arrived(junctions: list[Meeting]) -> bool:
    return any(map(_arrivals, junctions))


def collect(run: Run, mark: int) -> Writes:
    run.budget.spend((len(run.heap.trail) - mark) >> 2)
    return {(id(c), key): (c, key, c.get(key, MISSING)) for c, key, _ in run.heap.trail[mark:]}


def states_passed(trail: list[tuple[Cells, Any, Value]], joiner: Joiner) -> Writes:
    """For each variable or member on a stretch of the trail, a value for all that it has held."""
    passed: Writes = {}
    for cells, key, old in reversed(trail):
        if cells.role not in (Role.FACTS, Role.BOUNDS):
            place = id(cells), key
            later = passed[place][2] if place in passed else cells.get(key, MISSING)
            passed[place] = cells, key, joiner.cell(cells.role, key, old, later)
    joiner.run.budget.steps -= len(trail) >> 2
    return passed


def undo(run: Run, mark: int) -> None:
    trail = run.heap.trail
    while len(trail) > mark:
        cells, key, old = trail.pop()
        if old is MISSING:
            cells.pop(key, None)
        else:
            cells[key] = old


def apply(run: Run, writes: Writes) -> None:
    for cells, key, value in writes.values():
        run.heap.write(cells, key, value)


def facts_of(run: Run, writes: Writes) -> Facts:
    return {
        key: value
        for cells, key, value in writes.values()
        if (cells is run.known or cells is run.narrowed) and value is not MISSING
    }


def join(run: Run, condition: Condition | None, left: Path, right: Path) -> Path:
    joiner = Joiner(run, condition, (facts_of(run, left.writes), facts_of(run, right.writes)))
    return Path(
        join_writes(joiner, left.writes, right.writes), joiner.value(left.value, right.value)
    )


def join_writes(joiner: Joiner, left: Writes, right: Writes) -> Writes:
    """The writes that make the present state stand for both paths."""
    joined: Writes = {}
    for place, (cells, key, _) in (left | right).items():
        before = cells.get(key, MISSING)
        first = left[place][2] if place in left else before
        second = right[place][2] if place in right else before
        value = first if first is second else joiner.cell(cells.role, key, first, second)
        if value is not before and not same(value, before):
            joined[place] = cells, key, value
    joiner.run.budget.spend(len(joined) >> 1)
    return joined


def branch(
    frame: Frame,
    condition: Condition,
    yes: Callable[[], Value],
    no: Callable[[], Value],
    trusted: bool | None = None,
    is_assumed: bool = True,
) -> Value:
    """Follow both arms and join those that go on."""
    if trusted is None:
        guards = trust.guards_for(frame, condition)
    else:
        guards = (
            Guard(condition, trusted, is_assumed),
            Guard(condition.negated(), trusted, is_assumed),
        )
    with Fork(frame) as fork:
        start = len(suspects := frame.run.verdicts.failures)
        first = fork.follow(guards[0], yes)
        middle = len(suspects)
        second = fork.follow(guards[1], no)
        if start < middle < len(suspects):
            suspects += _in_both(suspects[start:middle], suspects[middle:], guards)
        first_ended, second_ended = has_ended(first), has_ended(second)
        if first_ended and second_ended:
            if isinstance(first.value, RaisedError) and isinstance(second.value, RaisedError):
                raise second.value
            return DEAD
        if first_ended or second_ended:
            merged = second if first_ended else first
        else:
            merged = join(frame.run, condition, first, second)
        fork.finish(merged.writes)
        return merged.value


def _in_both(yes: list[Suspect], no: list[Suspect], guards: tuple[Guard, Guard]) -> list[Suspect]:
    """What fails whichever way a condition goes does not depend on that condition.

    The calls that lead there may differ, as when a method is wrapped in one arm only.
    """
    twins: dict[object, Suspect] = {}
    for suspect in sorted(no, key=attrgetter("untrusted", "assumed")):
        twins.setdefault(_failing_place(suspect), suspect)
    return [
        one._replace(
            guards=max(one.guards, other.guards) - 1,
            assumed=max(one.assumed, other.assumed) - guards[0].is_assumed,
            untrusted=max(
                one.untrusted - (not guards[0].trusted), other.untrusted - (not guards[1].trusted)
            ),
        )
        for one in yes
        if (other := twins.get(_failing_place(one)))
    ]


def _failing_place(suspect: Suspect) -> object:
    return suspect.failure.code, suspect.failure.stack[-1]


def has_ended(path: Path) -> bool:
    return path.value is DEAD or isinstance(path.value, RaisedError)


def split(frame: Frame, choice: Choice, use: Callable[[Value], Value]) -> Value:
    """Use each value of a choice. One that is None or absent could only raise, and is left out."""
    if choice.yes is None or choice.yes is MISSING:
        return use(choice.no)
    if choice.no is None or choice.no is MISSING:
        return use(choice.yes)
    # Other guards may rule one arm out in a way that was not noticed.
    trusted = choice.condition.subject.from_caller and not count_guards(frame)
    return branch(frame, choice.condition, lambda: use(choice.yes), lambda: use(choice.no), trusted)


def guards_over(frame: Frame) -> list[Guard]:
    guards: list[Guard] = []
    frame.run.budget.steps -= frame.depth >> 3
    for outer in frame.chain():
        guards += guards_in(outer)
    return guards


def guards_in(frame: Frame) -> list[Guard]:
    waiting = (path.guard for junction in frame.junctions for path in junction.arrivals)
    return [*frame.guards, *filter(None, waiting)]


def count_guards(frame: Frame) -> int:
    return len(guards_over(frame))


def is_news(cells: Cells, key: Any) -> bool:
    """Whether a write by one round of a loop can change what the next round does."""
    return cells.role is not Role.BOUNDS and (cells.role is not Role.VARIABLES or key in cells)
