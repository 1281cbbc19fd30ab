"""What one call did, in a form that can be done again to another state."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from shapecheck.interpreter.remembering.copies import Copier
from shapecheck.interpreter.remembering.fingerprints import Fingerprint, UnfitError, is_shared
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.memory import Reads
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, Cells, Derived, Value
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.sizes import Poly, Symbol, next_birth
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Unknown

Write = tuple[Cells, Any, Value]


@dataclass(slots=True)
class Recording:
    reads: Reads = field(default_factory=dict)
    surroundings: tuple[Any, ...] = ()  # the fingerprint of what was read
    given: list[Any] = field(default_factory=list)  # the objects of both fingerprints
    result: Value = None
    writes: list[Write] = field(default_factory=list)
    aged: list[Symbol | Lead] = field(default_factory=list)  # those that it made, oldest first
    names: list[tuple[Symbol, str | None]] = field(default_factory=list)  # that it gave
    aliases: list[tuple[Tensor, Tensor]] = field(default_factory=list)
    epoch: int = 0
    steps: int = 0
    steps_at_hand: int = 0  # which sufficed, with what it earned
    earned: int = 0
    hazards: int = 0
    operations: int = 0
    trainings: int = 0
    successes: int = 0
    forgets_elements: bool = False
    forgets_ranges: bool = False

    def is_affordable(self, run: Run) -> bool:
        """Whether the call itself would get to its end."""
        budget = run.budget
        is_as_before = budget.steps >= self.steps_at_hand and budget.reserve >= self.earned
        return budget.steps >= self.steps or is_as_before

    def replay(self, frame: Frame, objects: list[Any]) -> Value:
        run = frame.run
        tensors = run.tensors
        copier = Copier(run, dict(zip(map(id, self.given), objects, strict=True)), self.epoch, 0)
        copier.copies.update((id(cells), cells) for cells in _ledgers(run))
        for each in self.aged:
            copier.copy(each).birth = next_birth()
        for cells, key, value in self.writes:
            run.heap.write(copier.copies[id(cells)], copier.copy(key), copier.copy(value))
        result = copier.copy(self.result)
        for symbol, name in self.names:
            copier.copy(symbol).name = name
        for new, old in copier.copy(tuple(self.aliases)):
            tensors.aliases[new] = tensors.aliases.setdefault(old, [old])
            tensors.aliases[new].append(new)
        if self.forgets_elements:
            tensors.forget_elements()
        while self.forgets_ranges and tensors.ranged:
            tensors.ranged.pop().values = None
        tensors.ranged += (new for _, new in copier.tensors if new.values)
        tensors.listed += (new for _, new in copier.tensors if new.elements)
        run.budget.earn(self.earned)
        run.budget.steps -= self.steps
        run.verdicts.hazards += self.hazards
        tensors.operations += self.operations
        tensors.trainings += self.trainings
        if self.successes:
            run.recorder.note_success(frame)
        if run.memory.reads is not None:
            run.memory.reads |= self.reads
        return result


def read_again(frame: Frame, reads: Reads) -> list[Value]:
    memory = frame.run.memory
    outer, memory.reads = memory.reads, None
    try:
        return [reader(frame, owner, name) for reader, owner, name in reads.values()]
    finally:
        memory.reads = outer


def record(
    frame: Frame, fingerprint: Fingerprint, call: Callable[[], Value]
) -> tuple[Value, Recording | None]:
    """Make the call, whose arguments have this fingerprint. Not every call can be repeated."""
    run = frame.run
    budget, tensors = run.budget, run.tensors
    untrailed, birth = fingerprint.untrailed(), next_birth()
    nameless = [each for each in fingerprint.aged if type(each) is Symbol and each.name is None]
    witness = Tensor((), ANY_DTYPE, values=(0, 0))  # it shows whether contents were forgotten
    witness.elements = (0,)
    tensors.ranged.append(witness)
    tensors.listed.append(witness)
    made = Recording(steps_at_hand=budget.steps)
    events, before = _events(run), _counts(run)
    result, trail, derived = watched(run, made, call)
    if events != _events(run) or untrailed != fingerprint.untrailed():
        return result, None
    made.steps, made.earned, made.hazards, made.operations, made.trainings, made.successes = (
        now - then for now, then in zip(_counts(run), before, strict=True)
    )
    made.forgets_elements, made.forgets_ranges = not witness.elements, not witness.values
    made.names = [(symbol, symbol.name) for symbol in nameless if symbol.name]
    try:
        arguments = len(fingerprint.objects)
        made.surroundings = fingerprint.of(read_again(frame, made.reads))
        made.given = fingerprint.objects
        if not all(_is_new(fingerprint, each) for each in derived):
            raise UnfitError  # another caller may know more of it
        _check_targets(run, fingerprint, arguments, trail)
        _keep_outcome(run, made, birth, result, trail)
    except UnfitError:
        return result, None
    return result, made


def _events(run: Run) -> tuple[int, ...]:
    """Counts of what happens only once, or depends on the callers."""
    return run.memory.spoiled, run.verdicts.reports, run.budget.for_imports


def _counts(run: Run) -> tuple[int, ...]:
    budget = run.budget
    hazards, successes = run.verdicts.hazards, run.recorder.successes
    return (
        -budget.left,
        budget.earned,
        hazards,
        run.tensors.operations,
        run.tensors.trainings,
        successes,
    )


def watched(
    run: Run, made: Recording, call: Callable[[], Value]
) -> tuple[Value, list[Write], list[Derived]]:
    """The call's result, the trail of its writes to older cells, and what it derived."""
    heap, memory, unknowns = run.heap, run.memory, run.unknowns
    mark, epoch, outer = len(heap.trail), heap.epoch, (memory.reads, memory.epoch, unknowns.log)
    heap.epochs += 1
    made.epoch = memory.epoch = heap.epoch = heap.epochs
    derived: list[Derived] = []
    memory.reads, unknowns.log = made.reads, derived
    try:
        result = call()
    finally:
        trail = [entry for entry in heap.trail[mark:] if entry[0].born < made.epoch]
        heap.trail[mark:] = [entry for entry in trail if entry[0].born < epoch]
        heap.epoch = epoch
        memory.reads, memory.epoch, unknowns.log = outer
        if memory.reads is not None and unknowns.log is not None:
            memory.reads |= {
                place: read
                for place, read in made.reads.items()
                if type(read[1]) is not Cells or read[1].born < memory.epoch
            }
            unknowns.log += derived
    return result, trail, derived


def _is_new(fingerprint: Fingerprint, value: Value) -> bool:
    """Whether a value holds something that the call made, so that nobody else has met it."""
    if type(value) is Derived:
        value = () if id(value) in fingerprint.numbers else value.operands
    if isinstance(value, tuple):
        return any(_is_new(fingerprint, part) for part in value)
    if type(value) is Poly:
        return any(id(symbol) not in fingerprint.numbers for symbol in value.symbols)
    is_opaque = isinstance(value, Unknown) and not is_shared(value)
    return is_opaque and id(value) not in fingerprint.numbers


def _ledgers(run: Run) -> tuple[Cells, ...]:
    return run.known, run.truths, run.narrowed, run.bounds, run.tensors.replaced


def _check_targets(run: Run, fingerprint: Fingerprint, arguments: int, trail: list[Write]) -> None:
    """Only the arguments may have changed, since the rest was described after the call."""
    ledgers, numbers = set(map(id, _ledgers(run))), fingerprint.numbers
    for cells, key, _ in trail:
        if id(cells) not in ledgers:
            is_fit = numbers.get(id(cells), arguments) < arguments
        else:
            subject = key[0] if cells is run.bounds else key
            number = numbers.get(id(subject))
            is_fit = number is None or (number < arguments and cells is not run.tensors.replaced)
        if not is_fit:
            raise UnfitError


def _keep_outcome(run: Run, made: Recording, birth: int, result: Value, trail: list[Write]) -> None:
    """Keep a copy, since the program goes on to change what the call made."""
    given = {id(each): each for each in made.given}
    copier = Copier(run, dict(given), made.epoch, birth)
    firsts: dict[tuple[int, Any], Write] = {}
    for entry in trail:
        firsts.setdefault((id(entry[0]), entry[1]), entry)
    made.result = copier.copy(result)
    for cells, key, old in firsts.values():
        place = copier.copy(key)
        made.writes.append((cells, place, copier.copy(cells.get(key, MISSING))))
        if cells is run.bounds and place[0] is not key[0]:
            setattr(place[0], place[1], old)
    for each in copier.copies.values():
        if type(each) is Cells and id(each) not in given:
            each.born = made.epoch
    made.aged = sorted(copier.aged, key=attrgetter("birth"))
    for tensor, new in copier.tensors:
        kept = (each for each in run.tensors.aliases.get(tensor, ()) if id(each) in copier.copies)
        if (first := next(kept, tensor)) is not tensor:
            made.aliases.append((new, copier.copies[id(first)]))
