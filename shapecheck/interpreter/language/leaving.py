"""When a further round of a loop would teach nothing."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import trust
from shapecheck.interpreter.flow.paths import Fork
from shapecheck.interpreter.language import rounds
from shapecheck.interpreter.language.rounds import Loop
from shapecheck.interpreter.language.settling import Write
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, Items, Value, is_constant
from shapecheck.tensors.sizes import counter
from shapecheck.tensors.unknowns import Many

MAX_EARLY_EXITS = 8
MAX_LAYERS = 128
LEAST_ROLLOUT = 32


class Unrolling:
    """Watches a loop that is being unrolled."""

    def __init__(self, frame: Frame, node: Loop, count: int | None = None) -> None:
        self.frame, self.node, self.count = frame, node, count
        self.first_round: list[Write] = []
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

    def watched(self, first_round: Callable[[], Value]) -> Value:
        """Run the first round, and keep what it replaced if it was costly."""
        frame, run = self.frame, self.frame.run
        if run.presumed or (frame.module.source.is_prelude and not self.is_training()):
            return first_round()
        with Fork(frame) as fork:
            epoch = run.heap.epoch
            try:
                result = first_round()
                if self.left - run.budget.left > budgets.STEPS_OF_A_COSTLY_ROUND:
                    trail = reversed(run.heap.trail[fork.mark :])
                    olds = {(id(w[0]), w[1]): w for w in trail if w[0].born < epoch}
                    self.first_round = [*olds.values()][::-1]
            finally:
                fork.keep()
        return result

    def note_widening(self) -> None:
        run, key = self.frame.run, (self.node, self.count)
        is_costly = self.left - run.budget.left > budgets.STEPS_OF_A_COSTLY_ROUND
        if is_costly and not run.presumed and key not in run.exploration.loops:
            run.exploration.loops.add(key)
            run.memory.spoiled += 1

    def usual_round(self, items: Items) -> Many | None:
        """What stands for all rounds, if an earlier round of an outer loop has shown some."""
        frame, run = self.frame, self.frame.run
        if run.presumed or len(items) < 2 or isinstance(items[0], Many):
            return None
        if all(map(counts, items)):
            run.memory.note_read(_is_shown, self.node, self.count)
            is_repeated = all(_is_shown(frame, self.node, self.count))
            return Many(counter) if is_repeated and not self._starts_from_none() else None
        usual = items[1] if len(items) <= 3 else None
        if not isinstance(usual, Many) or usual.conditional:
            return None
        run.memory.spoiled += 1
        place = (self.node, *(outer.node for outer in frame.chain() if outer is not frame))
        is_repeated = run.exploration.is_widening and place in run.exploration.loops
        run.exploration.loops.add(place)
        return usual if is_repeated and not self._starts_from_none() else None

    def _starts_from_none(self) -> bool:
        carried = rounds.round_in(self.frame, self.node).carried
        return any(self.frame.cells.get(name, MISSING) is None for name in carried)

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
        if is_long and type(item) is str:
            return True  # the lines of a corpus, each of which may make a tensor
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


def counts(item: Value) -> bool:
    """Whether it is an integer, or the run that stands for the rest of a long range."""
    return type(item) is int or (isinstance(item, Many) and trust.is_count(item.element()))


def _is_shown(frame: Frame, node: Loop, count: int | None) -> tuple[bool, bool]:
    """Whether the loop has been widened before, and if so, whether an outer one is now."""
    exploration = frame.run.exploration
    was_widened = (node, count) in exploration.loops
    return was_widened, was_widened and exploration.is_widening
