"""The record of how far a run was checked."""

from __future__ import annotations

from shapecheck.certainty.causes import ADVICE, DECLARE, Cause, Loss
from shapecheck.findings.coverage import Lost, RunRecord
from shapecheck.interpreter.scenarios.advice import declaration_for
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.readers.hydra_overrides import MAX_SWEEP
from shapecheck.syntax import nodes

MAX_CAUSES = 5
_TRAINING_CALLS = frozenset("backward fit learn train Adam AdamW RMSprop SGD".split())


def record_of(run: Run) -> RunRecord | None:
    """None for a module that is only there to be imported."""
    progress, path = run.progress, run.entry.path
    if not (run.command or progress.objectives or _is_script(run.entry)):
        return None
    losses = [loss for loss in progress.objectives.values() if loss]
    if not progress.trains:
        escapes = progress.escapes if _speaks_of_training(run) else []
        stopped = [progress.stopped_by] if progress.stopped_by else []
        losses = (losses if escapes or stopped else []) + escapes + stopped
    distinct = {(loss.site, loss.cause): loss for loss in reversed(losses)}
    return RunRecord(
        path=path,
        command=run.command.text if run.command else None,
        loss="unchecked" if losses else "checked" if progress.trains else "none",
        lost=tuple(_lost(run, loss) for loss in list(distinct.values())[::-1][:MAX_CAUSES]),
    )


def record_of_long_sweep(run: Run) -> RunRecord:
    detail = f"only the first {MAX_SWEEP} members of a sweep are checked"
    advice = "To go on, give the other members as commands of their own."
    lost = Lost(path=run.entry.path, cause=Cause.BUDGET, detail=detail, advice=advice)
    command = run.command.text if run.command else None
    return RunRecord(path=run.entry.path, command=command, loss="unchecked", lost=(lost,))


def _is_script(module: SourceModule) -> bool:
    if module.path.endswith(".ipynb"):
        return True
    for statement in () if module.is_package else module.tree.body:
        match statement:
            case nodes.If(test=nodes.Compare(left=nodes.Name(name="__name__"))):
                return True
            case nodes.For() | nodes.While() | nodes.With() | nodes.Evaluate(value=nodes.Call()):
                return True
    return False


def _speaks_of_training(run: Run) -> bool:
    own = filter(run.loader.is_own, run.imports.modules)
    return any(_calls_training(module) for module in own)


@queries.kept
def _calls_training(module: SourceModule) -> bool:
    calls = (node for node in queries.walk(module.tree.body) if type(node) is nodes.Call)
    return not _TRAINING_CALLS.isdisjoint(map(queries.last_name, calls))


def _lost(run: Run, loss: Loss) -> Lost:
    path, node = loss.site or (run.entry.path, None)
    advice = ADVICE[loss.cause]
    if advice is DECLARE:
        advice = declaration_for(run, loss)
    if loss.cause is Cause.UNREAD_FILE and loss is run.progress.stopped_by:
        advice = "Mend that file."
    if loss.cause is Cause.MISSING_FILE and loss.detail.startswith("Hydra"):
        advice = "Put that config there, or give a command that names another."
    if loss.cause is Cause.REFUSED_COMMAND and run.command is None:
        advice = ADVICE[Cause.UNKNOWN_OPTION]
    return Lost(path=path, node=node, cause=loss.cause, detail=loss.detail, advice=advice)
