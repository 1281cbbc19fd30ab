"""Running a script with each of its commands, as far as the budget goes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace as with_fields

from msgspec.structs import replace

from shapecheck.certainty.assumptions import HINTS
from shapecheck.certainty.causes import ADVICE, Cause
from shapecheck.findings.analysis import Place
from shapecheck.findings.coverage import Lost, RunRecord
from shapecheck.interpreter import budgets
from shapecheck.interpreter.scenarios.coverage import record_of, record_of_long_sweep
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.scenarios.sweeps import LEAST_GROUP, Group, groups_of
from shapecheck.interpreter.values.sources import Loader, Options, SourceModule
from shapecheck.readers.command import Command
from shapecheck.readers.hydra_overrides import MAX_SWEEP


class CommandRuns:
    def __init__(self, entry: SourceModule, loader: Loader, options: Options) -> None:
        self.entry = entry
        self.loader = loader
        self.options = options
        self.records: list[RunRecord] = []
        self._steps = 0
        self._failing_steps = 0
        self._reached = 0
        self._fruitless_steps = 0

    def run_all(self, run: Callable[[Command | None], Stage]) -> Stage:
        """The first stage, which also knows the functions that the others have called."""
        pending = deque(groups_of(self.options.commands))
        if not pending:
            stage = run(None)
            self.records += filter(None, [record_of(stage.run)])
            return stage
        first = None
        while pending and (first is None or self._may_go_on()):
            group = pending.popleft()
            stage = self._charged(run(group.commands[0]))
            first = first or stage
            first.run.exploration.visited |= stage.run.exploration.visited
            if members := stage.run.sweep:
                pending += (Group([each]) for each in (*members[:MAX_SWEEP], *group.commands[1:]))
                self.records += [record_of_long_sweep(stage.run)] * (len(members) > MAX_SWEEP)
                continue
            is_one_run = self._is_one_run(group)
            covered = group.commands if is_one_run else group.commands[:1]
            if record := record_of(stage.run):
                self.records += (replace(record, command=each.text) for each in covered)
                self._note_yield(stage, record)
            pending += (Group([each]) for each in group.commands[len(covered) :])
        self.records += (self._left_out(each) for group in pending for each in group.commands)
        assert first is not None
        return first

    def charge_rerun(self, stage: Stage) -> None:
        self._failing_steps += stage.spent

    def _may_go_on(self) -> bool:
        if self.options.thorough:
            return True
        if self.options.is_hasty:
            return self._steps < budgets.STEPS_FOR_COMMANDS_IN_HASTE
        if len(self.records) in (1, 2) and all(each.loss == "none" for each in self.records):
            return True  # a command that tests or downloads must not crowd out the one that trains
        scale = budgets.NAMED_COMMANDS_SCALE if self.options.only_commands else 1
        listed = budgets.STEPS_PER_LISTED_COMMAND * len(self.options.commands)
        return (
            self._failing_steps < budgets.STEPS_FOR_FAILING_COMMANDS
            and self._fruitless_steps < budgets.STEPS_FOR_FRUITLESS_COMMANDS * scale + listed
            and self._steps < budgets.STEPS_FOR_COMMANDS * scale
        )

    def _note_yield(self, stage: Stage, record: RunRecord) -> None:
        reached = len(stage.run.recorder.succeeded)
        if record.loss != "checked" and not stage.run.verdicts.failures:
            forgiven = budgets.STEPS_PER_NEW_OPERATION * (reached - self._reached)
            self._fruitless_steps += max(stage.spent - forgiven, 0)
        self._reached = reached

    def _charged(self, stage: Stage) -> Stage:
        if any(not suspect.untrusted for suspect in stage.run.verdicts.failures):
            self._failing_steps += stage.spent
        self._steps += stage.spent + budgets.STEPS_PER_COMMAND
        return stage

    def _is_one_run(self, group: Group) -> bool:
        """Whether the words in which the commands differ can be unknown, with nothing lost."""
        if len(group.commands) < LEAST_GROUP or self.options.is_hasty:
            return False
        return self._observed(group.commands[0]) == self._observed(group.blurred)

    def _observed(self, command: Command) -> object:
        options = with_fields(self.options, record_shapes=True, record_imports=True)
        stage = Stage(self.entry, self.loader, options, command, HINTS)
        suspects = {suspect.identity for suspect in stage.run_top_level().suspects}
        run, record = self._charged(stage).run, record_of(stage.run)
        shapes = {binding.site: set(binding.shapes) for binding in run.recorder.bindings()}
        reach = record and (record.loss, [lost.node for lost in record.lost])
        return shapes, run.recorder.succeeded, suspects, reach

    def _left_out(self, command: Command) -> RunRecord:
        place = command.place or Place(self.entry.path)
        lost = Lost(
            path=place.path,
            line=place.line,
            column=place.column,
            cause=Cause.BUDGET,
            detail="the command is left out, since its script has too many",
            advice=ADVICE[Cause.BUDGET],
        )
        return RunRecord(path=self.entry.path, command=command.text, loss="unchecked", lost=(lost,))
