"""When a further round of a loop would teach nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import rounds
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    Cells,
    Choice,
    Derived,
    Items,
    ListValue,
    Role,
    Value,
    has_runs,
    is_constant,
    is_number,
    kind_of,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.sizes import Poly, Source
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_EARLY_EXITS = 8
MAX_LAYERS = 128
LEAST_ROLLOUT = 32

Loop = nodes.For | nodes.While
Write = tuple[Cells, Any, Value]


class Unrolling:
    """Watches a loop that is being unrolled."""

    def __init__(self, frame: Frame, node: Loop, count: int | None = None) -> None:
        self.frame, self.node, self.count = frame, node, count
        run = frame.run
        self.steps, self.left, self.trainings = (
            run.budget.steps,
            run.budget.left,
            run.tensors.trainings,
        )

    def is_training(self) -> bool:
        frame = self.frame
        has_stepped = frame.run.tensors.trainings > self.trainings
        return has_stepped or rounds.optimizes(frame.module.source, self.node)

    def is_repetitive(self) -> bool:
        """Whether its rounds are epochs or training steps, of which the first shows enough."""
        return self.is_training() and not rounds.slices(self.frame.module.source, self.node)

    @contextmanager
    def further_rounds(self, counts: bool) -> Iterator[None]:
        """Surrounds the widening that follows the exact rounds."""
        exploration = self.frame.run.exploration
        before = exploration.repeats_epoch
        exploration.repeats_epoch = before or (counts and self.is_training())
        try:
            yield
        finally:
            exploration.repeats_epoch = before

    def usual_round(self, items: Items) -> Many | None:
        """What stands for all rounds, if an earlier epoch has shown the first and the last."""
        frame, run = self.frame, self.frame.run
        usual = items[1] if len(items) in (2, 3) else None
        if not isinstance(usual, Many) or usual.conditional or isinstance(items[0], Many):
            return None
        run.memory.spoiled += 1
        place = (self.node, *(outer.node for outer in frame.chain() if outer is not frame))
        is_repeated = run.exploration.repeats_epoch and place in run.exploration.loops
        run.exploration.loops.add(place)
        return usual if is_repeated and not _round(frame, self.node).carries else None

    def _is_rollout(self) -> bool:
        frame, source = self.frame, self.frame.module.source
        if self.count is None or self.count <= LEAST_ROLLOUT or rounds.slices(source, self.node):
            return False
        return self.node in rounds.within_training(source, frame.function and frame.function.node)

    def is_enough(self, item: Value) -> bool:
        frame, budget, count = self.frame, self.frame.run.budget, self.count
        if sum(len(junction.arrivals) for junction in frame.junctions) > MAX_EARLY_EXITS:
            return True
        spent, unearned = self.left - budget.left, self.steps - budget.steps
        if spent > budgets.STEPS_TO_UNROLL_IN_TRAINING and type(item) is int and self._is_rollout():
            return True
        if spent <= budgets.STEPS_TO_UNROLL:
            return False
        is_long = count is not None and count > MAX_LAYERS
        if is_long and is_constant(item) and unearned > budgets.STEPS_TO_UNROLL:
            return True  # it fills a table, as of relative positions
        if unearned > budgets.STEPS_TO_UNROLL_OBJECTS:
            return True
        inside = {outer.function.node.name for outer in frame.chain() if outer.function}
        if "__init__" in inside or "forward" in inside:  # its rounds may be layers
            return is_long and type(item) is int and spent > budgets.STEPS_TO_UNROLL_EARNING
        if type(item) is not int:
            return spent > budgets.STEPS_TO_UNROLL_EARNING and self.is_training()
        if count is None or is_long or self.is_training():
            return True
        return unearned > budgets.STEPS_TO_UNROLL or spent > budgets.STEPS_TO_UNROLL_EARNING


def steering(frame: Frame, node: Loop, widener: Widener, changed: list[Write]) -> list[Write]:
    """The changes that can make the next round differ from the one that made them."""
    reads = _round(frame, node)
    logs = [frame.cells.get(name) for name in reads.tallied if not reads.is_steered_by(name)]

    def is_idle(cells: Cells, key: Any, value: Value) -> bool:
        if _was_as_vague(frame.run, cells.get(key, MISSING), value):
            return True
        if cells is frame.cells:
            is_settled = key not in reads.tallied or _is_plain(value)
            return is_settled and not reads.is_steered_by(key)
        if cells.role is Role.SEQUENCE and _holds_only_numbers(widener, cells.get(key), value):
            return True
        if not any(type(log) is ListValue and log.cells is cells for log in logs):
            return False
        return bool(value) and _is_plain(widener.summaries.get(value[-1]))

    return [write for write in changed if not is_idle(*write)]


def _was_as_vague(run: Run, old: Value, new: Value) -> bool:
    """Whether the round knew no more of a value than the next one would."""
    if type(old) is type(new) is Choice and old.yes is new.yes is MISSING:
        old, new = old.no, new.no
    if type(old) is Poly and type(new) is Poly:
        symbol = next(iter(old.symbols))
        is_free = (
            symbol.source is Source.OPAQUE and symbol.least is None and symbol not in run.known
        )
        return is_free and isinstance(old - Poly({(symbol,): 1}), int)
    if not (isinstance(old, Unknown) and isinstance(new, Unknown)):
        return False
    if old in run.truths or old in run.narrowed or old.tensor is not None or old.is_size:
        return False
    if type(old) is Choice:
        return kind_of(old) is kind_of(new) is Kind.BOOL and old.condition.subject not in run.truths
    if is_number(old):
        return is_number(new) and old.kind in (None, new.kind)
    return type(old) is Unknown or type(old) is Derived


def _holds_only_numbers(widener: Widener, old: Value, new: Items) -> bool:
    """Whether a list of unknown length stays one of unknown numbers, as a window of scores does."""
    if type(old) is not tuple or not has_runs(old):
        return False
    items = (widener.summaries.get(each) if isinstance(each, Many) else each for each in new)
    return all(isinstance(each, Unknown) and each.tensor is None for each in items)


def _is_plain(value: Value) -> bool:
    """Whether no size in it can differ from round to round."""
    if type(value) is Tensor:
        return all(type(size) is int for size in value.dims)
    return isinstance(value, Unknown | Poly | int | float)


def _round(frame: Frame, node: Loop) -> rounds.Round:
    return rounds.round_of(frame.module.source, node, frame.function and frame.function.node)
