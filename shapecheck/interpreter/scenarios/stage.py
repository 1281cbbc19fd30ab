"""One run of a file's top level, on which further scenarios can then be tried."""

from __future__ import annotations

import importlib
import pkgutil
from contextlib import suppress

from shapecheck.certainty.assumptions import Assumption
from shapecheck.certainty.causes import Cause
from shapecheck.interpreter import budgets, models
from shapecheck.interpreter.flow.paths import DEAD
from shapecheck.interpreter.imports import members, modules, registries
from shapecheck.interpreter.language import functions, statements
from shapecheck.interpreter.objects import calls, forgetting
from shapecheck.interpreter.scenarios.origins import Caller
from shapecheck.interpreter.scenarios.queue import Origin, Scenario
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.evaluator import Evaluator
from shapecheck.interpreter.state.frame import RaisedError
from shapecheck.interpreter.state.ledgers import Given
from shapecheck.interpreter.state.memory import Memory
from shapecheck.interpreter.state.recording import Recorder
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    ModuleValue,
)
from shapecheck.interpreter.values.sources import Loader, Options, SourceModule
from shapecheck.interpreter.values.table import CLASSES
from shapecheck.interpreter.verdicts.failures import RepeatedError
from shapecheck.interpreter.verdicts.judge import Identity, Trial
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.command import Command
from shapecheck.tensors.scope import using

EVALUATOR = Evaluator(
    functions.call_function,
    statements.execute,
    members.member_of,
    members.set_member,
    registries.load_entry,
)


for _model in pkgutil.iter_modules(models.__path__, f"{models.__name__}."):
    importlib.import_module(_model.name)  # which registers its functions


class Stage:
    def __init__(
        self,
        entry: SourceModule,
        loader: Loader,
        options: Options,
        command: Command | None,
        refused: frozenset[Assumption],
        recorder: Recorder | None = None,
    ) -> None:
        self.run = run = Run(entry, loader, options, EVALUATOR, command)
        run.refused = refused
        run.recorder = recorder or run.recorder
        self.module: ModuleValue = modules.module_for(run, entry)
        self.steps = budgets.STEPS_FOR_TOP_LEVEL * (
            budgets.THOROUGH_SCALE if options.thorough else 1
        )
        self.spent = 0  # by the last scenario
        self.is_cut_short = False
        self._caller: Caller | None = None

    def run_top_level(
        self,
        withheld: frozenset[Given] = frozenset(),
        awaited: frozenset[Identity] = frozenset(),
        most_steps: int | None = None,
    ) -> Trial:
        run = self.run
        run.givens.withheld, run.verdicts.awaited = withheld, set(awaited)
        with using(run), suppress(RepeatedError):
            self._run_statements(min(self.steps, most_steps or self.steps))
        run.lasting |= run.assumed
        return Trial(run.verdicts.failures, frozenset(run.assumed), list(run.givens.read))

    def attempt(self, scenario: Scenario, scale: int = 1) -> Trial:
        run, budget = self.run, self.run.budget
        run.verdicts.failures, run.verdicts.awaited, run.assumed = [], None, set()
        run.memory, run.ties, run.input = Memory(), [], None
        run.apart = next((name for name, value in scenario.settings if value is None), None)
        run.exploration.defaults, run.exploration.loops = [], set()
        granted = scenario.steps * scale
        start = budgets.STEPS_WITHOUT_SHAPES + granted // budgets.SHARE_WITHOUT_SHAPES
        is_open = scenario.origin is Origin.SCRIPT or run.options.thorough
        self.is_cut_short = False
        with using(run):
            budget.steps = budgets.STEPS_BEFORE_TENSORS
            self._caller = self._caller or Caller(run, self.module)
            budget.steps = granted if is_open else min(start, granted)
            budget.reserve = granted - budget.steps
            try:
                self._caller.enter(scenario)
            except (OutOfBudgetError, RecursionError):
                self.is_cut_short = True
        self.spent = granted - budget.steps - budget.reserve
        call = f"{scenario.node.name}({', '.join(dict.fromkeys(run.exploration.defaults))})"
        return Trial(run.verdicts.failures, frozenset(run.assumed | run.lasting), call=call)

    def _run_statements(self, steps: int) -> None:
        run, module, budget = self.run, self.module, self.run.budget
        progress = run.progress
        module.is_lazy = False
        function = run.command.function if run.command else None
        module.cells["__name__"] = run.entry.name if function else "__main__"
        frame = modules.top_frame(run, module)
        frame.is_entry = True
        scale = budgets.THOROUGH_SCALE if run.options.thorough else 1
        budget.steps = budgets.STEPS_FOR_PACKAGE
        if run.command or not run.entry.is_package:
            budget.steps = min(budgets.STEPS_BEFORE_TENSORS * scale, steps)
            budget.reserve = steps - budget.steps
        granted = budget.steps + budget.reserve + budget.for_imports
        for statement in (*run.entry.tree.body, *filter(None, [function])):
            budget.steps = max(budget.steps, budgets.STEPS_AFTER_OVERRUN)
            try:
                if isinstance(statement, str):  # what a console script calls
                    frame.node = None
                    calls.call(frame, modules.read_global(frame, statement), [], {})
                elif statements.execute(frame, [statement]) is DEAD:
                    run.verdicts.is_muted = True
            except RaisedError as raised:
                if raised.value is not CLASSES["SystemExit"] and not run.verdicts.is_muted:
                    progress.stopped_by = progress.stopped_by or progress.last_raise
                run.verdicts.is_muted = True  # the rest cannot be reached, but still defines things
            except (OutOfBudgetError, RecursionError):
                self.is_cut_short = True
                frame.node = frame.node or (None if isinstance(statement, str) else statement)
                overrun = loss_here(
                    frame, Cause.BUDGET, "the budget of steps ran out in this statement"
                )
                progress.stopped_by = progress.stopped_by or overrun
                _forget_globals(run, module)
            run.heap.trail.clear()
        self.spent = max(granted - budget.steps - budget.reserve - budget.for_imports, 0)
        run.verdicts.is_muted = False


def _forget_globals(run: Run, module: ModuleValue) -> None:
    """A statement was cut short, perhaps within a branch, so no value or fact can be trusted."""
    run.heap.epoch = 0
    for facts in (run.known, run.truths, run.narrowed):
        facts.clear()
    forgetting.forget_globals(run, module)
