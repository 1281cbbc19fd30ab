"""Analysing one entry file: its top level, then whatever that leaves uncalled."""

from __future__ import annotations

import importlib
import os
import pkgutil
import traceback
from collections.abc import Callable
from typing import TypeVar

from shapecheck.findings import codes
from shapecheck.findings.analysis import Analysis, Failure
from shapecheck.interpreter import budgets, models
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.paths import DEAD
from shapecheck.interpreter.imports import members, modules, registries
from shapecheck.interpreter.language import functions, statements
from shapecheck.interpreter.objects import forgetting
from shapecheck.interpreter.scenarios.contexts import Explorer
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.evaluator import Evaluator
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    ListValue,
    ModuleValue,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.sources import InternalError, Loader, Options, SourceModule
from shapecheck.tensors.scope import using
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

T = TypeVar("T")


EVALUATOR = Evaluator(
    functions.call_function,
    statements.execute,
    members.member_of,
    members.set_member,
    registries.load_entry,
)

for _model in pkgutil.iter_modules(models.__path__, f"{models.__name__}."):
    importlib.import_module(_model.name)  # which registers its functions


def analyze(entry: SourceModule, loader: Loader, options: Options) -> Analysis:
    """A pure function of the entry file, the files that it consults and the options."""
    run = Run(entry, loader, options, EVALUATOR, next(iter(options.commands), None))
    try:
        with using(run):
            module = _run_top_level(run, {})
            Explorer(run, module).explore()
    except Exception as error:
        if os.environ.get("SHAPECHECK_RAISE"):
            raise
        raise _internal_error(entry, error) from error
    recorder = run.recorder
    return Analysis(
        _failures(run), sorted(recorder.succeeded), recorder.bindings(), recorder.statistics()
    )


def evaluate(
    module: SourceModule,
    loader: Loader,
    bindings: Callable[[], dict[str, object]],
    inspect: Callable[[object, list[Failure]], T],
) -> T:
    """Run a top level with extra globals, and inspect its global `out` and its failures."""
    run = Run(module, loader, Options(), EVALUATOR)
    with using(run):
        given = {name: _from_host(run, value) for name, value in bindings().items()}
        out = _run_top_level(run, given).cells.get("out", Unknown())
        return inspect(_to_host(run, out), _failures(run))


def _run_top_level(run: Run, given: dict[str, Value]) -> ModuleValue:
    module: ModuleValue = modules.module_for(run, run.entry)
    module.is_lazy = False
    module.cells.update(given, __name__="__main__")
    frame = modules.top_frame(run, module)
    frame.is_entry = True
    run.budget.steps = (
        budgets.STEPS_FOR_PACKAGE if run.entry.is_package else budgets.STEPS_BEFORE_TENSORS
    )
    run.budget.reserve = (
        0 if run.entry.is_package else budgets.STEPS_FOR_TOP_LEVEL - budgets.STEPS_BEFORE_TENSORS
    )
    for statement in run.entry.tree.body:
        run.budget.steps = max(run.budget.steps, budgets.STEPS_AFTER_OVERRUN)
        try:
            if statements.execute(frame, [statement]) is DEAD:
                run.verdicts.is_muted = True
        except RaisedError:
            run.verdicts.is_muted = True  # the rest cannot be reached, but it still defines things
        except (OutOfBudgetError, RecursionError):
            run.recorder.out_of_budget += 1
            _forget_globals(run, module)
        run.heap.trail.clear()
    run.verdicts.is_muted = False
    return module


def _forget_globals(run: Run, module: ModuleValue) -> None:
    """A statement was cut short, perhaps within a branch, so no value or fact can be trusted."""
    run.heap.epoch = 0
    for facts in (run.known, run.truths, run.narrowed):
        facts.clear()
    forgetting.forget_globals(run, module)


def _failures(run: Run) -> list[Failure]:
    """A view that fails only on an assumed layout is withdrawn if it works on a known one."""
    works = run.recorder.passed_with_known_layout
    return [
        failure
        for failure in dict.fromkeys(failure for failure, _ in run.verdicts.failures)
        if not (
            failure.severity == "warning"
            and failure.code == codes.VIEW_STRIDES.number
            and failure.stack[-1] in works
        )
    ]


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
