"""The summaries of one entry file: of each model in each of its runs."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from shapecheck.certainty.assumptions import HINTS
from shapecheck.certainty.causes import ADVICE, Cause
from shapecheck.findings.analysis import Analysis, Failure
from shapecheck.findings.coverage import Coverage, Lost, RunRecord
from shapecheck.findings.summary import ModelSummary
from shapecheck.interpreter import budgets
from shapecheck.interpreter.models.layers import is_layer_class
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.scenarios.coverage import record_of
from shapecheck.interpreter.scenarios.entries import own_faults_placed
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.frame import RaisedError
from shapecheck.interpreter.state.ledgers import Suspect
from shapecheck.interpreter.state.recording import lost_at
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.summaries.counting import Census
from shapecheck.interpreter.summaries.observer import Observer
from shapecheck.interpreter.values import ClassValue, Instance, Value
from shapecheck.interpreter.values.sources import Loader, Options, SourceModule
from shapecheck.interpreter.verdicts.judge import Terms, Trial, judge
from shapecheck.readers.command import Command
from shapecheck.readers.hydra_overrides import MAX_SWEEP
from shapecheck.tensors.scope import using


def summarize(entry: SourceModule, loader: Loader, options: Options) -> Analysis:
    pending: deque[Command | None] = deque(options.commands or [None])
    models: list[ModelSummary] = []
    without: list[RunRecord] = []
    with own_faults_placed(entry):
        while pending:
            stage = Stage(entry, loader, options, pending.popleft(), HINTS)
            observer = Observer(stage)
            trial = stage.run_top_level()
            pending += stage.run.sweep[:MAX_SWEEP]
            if not stage.run.sweep:
                found = _of_run(observer, _errors(stage.run, trial))
                models += found
                without += [] if found else filter(None, [record_of(stage.run)])
    return Analysis(models=models, coverage=Coverage(tuple(without)))


def _errors(run: Run, trial: Trial) -> list[Failure]:
    def rerun(terms: Terms) -> Sequence[Suspect]:
        again = Stage(run.entry, run.loader, run.options, run.command, HINTS | terms.refused)
        return again.run_top_level(terms.withheld, terms.awaited).suspects

    judged = judge(Trial(trial.suspects, trial.assumed), rerun)
    return [failure for failure in judged if failure.severity == "error"]


def _of_run(observer: Observer, errors: list[Failure]) -> list[ModelSummary]:
    run = observer.run
    summary = partial(_summary, observer, errors)
    with using(run):
        if found := [*map(summary, _shown(observer))]:
            return found
        if run.command is not None or run.progress.objectives:
            return []
        return [replace(summary(each), is_default=True) for each in _with_defaults(observer)]


def _shown(observer: Observer) -> list[Census]:
    """Not what has no parameters, as a loss, nor what only gave its layers to a later model."""
    roots = observer.roots()
    censuses = {root: observer.models[root] or observer.census(root) for root in roots}
    shown, taken = {}, set[Value]()
    called = [root for root in roots if observer.models[root] is not None]
    for root in dict.fromkeys([*called, *reversed(roots)]):
        layers = censuses[root].layers
        is_donor = observer.models[root] is None and not taken.isdisjoint(layers)
        if layers[root].parameters != 0 and not is_donor:
            shown[root] = censuses[root]
            taken.update(layer for layer, listed in layers.items() if listed.parameters)
    return [shown[root] for root in roots if root in shown]


def _with_defaults(observer: Observer) -> Iterator[Census]:
    """The file's own classes of layers that need no arguments, and are no part of another."""
    run = observer.run
    observer.models.clear()
    for cls in list(run.exploration.definitions.values()):
        if type(cls) is ClassValue and is_layer_class(cls):
            run.budget.steps = budgets.STEPS_PER_BUILDER
            with suppress(OutOfBudgetError, RaisedError, RecursionError):
                calls.call(observer.top, cls, [], {})
    found = _shown(observer)
    parts = {each.cls for one in found for each in list(one.layers)[1:] if type(each) is Instance}
    return (one for one in found if next(iter(one.layers)).cls not in parts)


def _summary(observer: Observer, errors: list[Failure], census: Census) -> ModelSummary:
    run = observer.run
    made = [observer.calls[layer] for layer in census.layers if layer in observer.calls]
    culprits = {each: observer.failing.get((each.code, each.stack)) for each in errors}
    own = [each for each in errors if culprits[each] in census.layers]
    failure = next(iter(own or errors), None)
    layers = []
    for layer, listed in census.layers.items():
        outputs = next((call.outputs[layer] for call in made if layer in call.outputs), {})
        fails = any(culprits[each] is layer for each in own)
        layers.append(replace(listed, outputs=tuple(outputs), fails=fails))
    loss = census.loss or next((call.loss for call in made if call.loss), None)
    if loss is None and not made:
        loss = run.progress.stopped_by
    return ModelSummary(
        path=run.entry.path,
        command=run.command.text if run.command else None,
        layers=tuple(layers),
        known_parameters=census.known_parameters,
        size=census.size,
        lost=None
        if loss is None or (failure and loss.cause is Cause.FAILURE)
        else lost_at(loss, (run.entry.path, None)),
        failure=_placed(run, failure) if failure else None,
    )


def _placed(run: Run, failure: Failure) -> Lost:
    own = {module.path for module in run.imports.modules if run.loader.is_own(module)}
    path, node = next((site for site in failure.stack[::-1] if site[0] in own), failure.stack[0])
    advice = ADVICE[Cause.FAILURE]
    return Lost(path=path, node=node, cause=Cause.FAILURE, detail=failure.message, advice=advice)
