"""Analysing one entry file: its top level, then whatever that leaves uncalled."""

from __future__ import annotations

import os
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace as with_fields
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from shapecheck.certainty.assumptions import (
    ABOUT_LOADERS,
    ABOUT_REAL_SIZES,
    CONTIGUOUS_ARGUMENT,
    DOCUMENTED_RANK,
    HINTS,
    Assumption,
)
from shapecheck.findings import codes
from shapecheck.findings.analysis import Analysis, Failure
from shapecheck.findings.coverage import Coverage, Omission
from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.scenarios import documented
from shapecheck.interpreter.scenarios.commands import CommandRuns
from shapecheck.interpreter.scenarios.queue import Origin, Queue, Scenario
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.scenarios.variations import Variation
from shapecheck.interpreter.scenarios.varied_runs import VariedRuns, worth_reporting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.ledgers import Suspect
from shapecheck.interpreter.state.recording import Recorder
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    ListValue,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.sources import InternalError, Loader, Options, SourceModule
from shapecheck.interpreter.verdicts.judge import Identity, Terms, Trial, judge
from shapecheck.readers.command import Command
from shapecheck.tensors.scope import using
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

T = TypeVar("T")


def analyze(entry: SourceModule, loader: Loader, options: Options) -> Analysis:
    """A pure function of the entry file, the files that it consults and the options."""
    with own_faults_placed(entry):
        first = _Analysis(entry, loader, options, frozenset() if options.hints else HINTS)
        analysis = first.result()
        if first.used.isdisjoint(HINTS):
            return analysis
        plain = _Analysis(entry, loader, options, HINTS).result()
        return replace(plain, bindings=analysis.bindings)


@contextmanager
def own_faults_placed(entry: SourceModule) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if os.environ.get("SHAPECHECK_RAISE"):
            raise
        raise _internal_error(entry, error) from error


class _Analysis:
    def __init__(
        self, entry: SourceModule, loader: Loader, options: Options, refused: frozenset[Assumption]
    ) -> None:
        self.new_stage = partial(Stage, entry, loader, options)
        self.refused = refused
        self.recorder = Recorder(entry, options)
        self.used: set[Assumption] = set()
        self.failures: list[Failure] = []
        self.runs = CommandRuns(entry, loader, options)
        self.omissions: list[Omission] = []
        self._judged: set[tuple[Identity, frozenset[Assumption]]] = set()
        self._strict_stages: dict[frozenset[Assumption], Stage] = {}

    def result(self) -> Analysis:
        stage = self.runs.run_all(self._run_top_level)
        if not stage.run.options.only_commands:
            if not (self.failures or stage.run.options.is_hasty):
                self._vary_options(stage)
            self._explore(stage)
        recorder = self.recorder
        failures = [f for f in dict.fromkeys(self.failures) if not self._is_disproved(f)]
        raising = {f.stack for f in failures if f.code != codes.COINCIDENT_SIZES.number}
        failures = [
            f for f in failures if f.code != codes.COINCIDENT_SIZES.number or f.stack not in raising
        ]
        failures += recorder.stale_comments()
        return Analysis(
            failures,
            sorted(recorder.succeeded),
            recorder.bindings(),
            recorder.statistics(),
            Coverage(tuple(self.runs.records), tuple(self.omissions)),
        )

    def _run_top_level(self, command: Command | None) -> Stage:
        def rerun(terms: Terms) -> Sequence[Suspect]:
            again = self.new_stage(command, self.refused | terms.refused)
            left = min(
                s.steps_left for s in _earliest(trial.suspects) if s.identity in terms.awaited
            )
            scale = 1.25 if terms.withheld else budgets.RERUN_SCALE
            steps = int(scale * (stage.steps - left)) + budgets.STEPS_TO_SPARE_IN_A_RERUN
            suspects = again.run_top_level(terms.withheld, terms.awaited, steps).suspects
            self.runs.charge_rerun(again)
            return suspects

        stage = self.new_stage(command, self.refused, self.recorder)
        trial = stage.run_top_level()
        if stage.run.sweep:
            return stage  # its members are run in its place
        self.used |= trial.assumed
        self.recorder.out_of_budget += stage.is_cut_short
        trial = with_fields(trial, suspects=[s for s in trial.suspects if self._is_news(s, trial)])
        self._judged |= {(s.identity, trial.assumed) for s in trial.suspects if not s.untrusted}
        self.failures += (_quoting(command, failure) for failure in judge(trial, rerun))
        return stage

    def _is_news(self, suspect: Suspect, trial: Trial) -> bool:
        """Another command has to be judged only if it can turn a warning into an error."""
        known = {f.severity for f in self.failures if (f.code, f.stack) == suspect.identity}
        is_alike = (suspect.identity, trial.assumed) in self._judged
        return not known or not ("error" in known or suspect.may_run or suspect.assumed or is_alike)

    def _explore(self, stage: Stage) -> None:
        queue = Queue(stage.run)
        known: dict[object, set[Identity]] = defaultdict(set)
        for scenario in queue:
            omitted = partial(Omission, path=stage.run.entry.path, scenario=scenario.label)
            if not scenario.steps:
                self.omissions.append(omitted(is_skipped=True))
                continue
            self.recorder.basis = scenario.basis
            trial = stage.attempt(scenario)
            queue.charge(scenario, stage.spent, stage.is_cut_short)
            self.used |= trial.assumed
            self.recorder.out_of_budget += stage.is_cut_short
            if stage.is_cut_short:
                self.omissions.append(omitted(is_skipped=False))
            if documented.is_overruled(trial):
                terms = Terms(frozenset(), frozenset({DOCUMENTED_RANK}))
                trial = with_fields(trial, suspects=self._rerun(stage, scenario, terms))
            if scenario.variation or scenario.origin is Origin.DEFAULTS:
                trial = with_fields(trial, suspects=_news(trial.suspects, known[scenario.node]))
            if trial.suspects and scenario.variation:
                trial = self._varied(stage, scenario, scenario.variation, trial)
            if trial.suspects:
                self.failures += judge(trial, partial(self._rerun, stage, scenario))
                known[scenario.node].update(s.identity for s in trial.suspects if not s.untrusted)

    def _varied(
        self, stage: Stage, scenario: Scenario, variation: Variation, trial: Trial
    ) -> Trial:
        suspects = worth_reporting(trial, variation)
        together = with_fields(scenario, has_partners_too=True)
        if suspects and variation.partners and self._rerun(stage, together, Terms(frozenset())):
            suspects = []  # it is not their being different that fails
        return with_fields(trial, suspects=suspects, call=scenario.label)

    def _vary_options(self, stage: Stage) -> None:
        run = stage.run
        varied = VariedRuns(stage, partial(self.new_stage, run.command))
        self.failures += (_quoting(run.command, failure) for failure in varied.failures())
        if varied.skipped:
            label = f"the run with {varied.skipped} other options"
            self.omissions.append(Omission(path=run.entry.path, scenario=label, is_skipped=True))

    def _rerun(self, stage: Stage, scenario: Scenario, terms: Terms) -> Sequence[Suspect]:
        refused = self.refused | terms.refused
        if not refused.isdisjoint(stage.run.lasting):  # the top level has to be run again too
            if refused not in self._strict_stages:
                self._strict_stages[refused] = self.new_stage(stage.run.command, refused)
                self._strict_stages[refused].run_top_level()
            stage = self._strict_stages[refused]
        run = stage.run
        before = run.refused, run.recorder
        run.refused, run.recorder = refused, Recorder(run.entry, Options())
        try:
            return stage.attempt(scenario, budgets.RERUN_SCALE).suspects
        finally:
            run.refused, run.recorder = before

    def _is_disproved(self, failure: Failure) -> bool:
        """Whether a view that fails on an assumed layout is seen to work on a known one."""
        is_assumed = any(CONTIGUOUS_ARGUMENT.text in detail for detail in failure.details)
        return is_assumed and failure.stack[-1] in self.recorder.passed_with_known_layout


def _earliest(suspects: Sequence[Suspect]) -> Iterable[Suspect]:
    """Of each failure, the first time that it is met as surely as ever."""
    ranked = sorted(suspects, key=lambda s: (s.untrusted, s.assumed, -s.steps_left), reverse=True)
    return {suspect.identity: suspect for suspect in ranked}.values()


def _quoting(command: Command | None, failure: Failure) -> Failure:
    if command is None:
        return failure
    started = ((command.place, "started by this command"),) if command.place else ()
    details = (*failure.details, f"this is with the command `{command.text}`")
    return replace(failure, details=details, givens=(*failure.givens, *started))


def evaluate(
    module: SourceModule,
    loader: Loader,
    bindings: Callable[[], dict[str, object]],
    inspect: Callable[[object, list[Failure]], T],
) -> T:
    """Run a top level with extra globals, and inspect its global `out` and its failures."""
    stage = Stage(module, loader, Options(), None, HINTS | ABOUT_LOADERS | ABOUT_REAL_SIZES)
    run, cells = stage.run, stage.module.cells
    with using(run):
        cells.update({name: _from_host(run, value) for name, value in bindings().items()})
        trial = Trial(stage.run_top_level().suspects, frozenset())
        failures = list(judge(trial, lambda terms: ()))
        return inspect(_to_host(run, cells.get("out", Unknown())), failures)


def _internal_error(entry: SourceModule, error: Exception) -> InternalError:
    site = entry.path, 0
    for host, _ in traceback.walk_tb(error.__traceback__):
        frame = host.f_locals.get("frame")
        site = (isinstance(frame, Frame) and frame.site) or site
    return InternalError(*site, f"{type(error).__name__}: {error}")


def _from_host(run: Run, value: object) -> Value:
    if type(value) in (list, tuple) and isinstance(value, list | tuple):
        items = tuple(_from_host(run, item) for item in value)
        return run.heap.new_list(items) if isinstance(value, list) else items
    return value


def _to_host(run: Run, value: Value) -> object:
    value = payload_of(settle(run, value))
    if type(value) is ListValue:
        return [_to_host(run, item) for item in value.items]
    if type(value) is tuple:
        return tuple(_to_host(run, item) for item in value)
    return run.current(value) if type(value) is Tensor else value


def _news(suspects: Sequence[Suspect], known: set[Identity]) -> list[Suspect]:
    """Failures that other options add to those that the class is known to have."""
    return [each for each in suspects if each.identity not in known]
