"""Whether the tensors that reach a run's loss function and its `backward` were really checked."""

from __future__ import annotations

from collections.abc import Iterable

from shapecheck.certainty import conventions
from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value
from shapecheck.interpreter.verdicts import exceptions, losses


def note_objective(frame: Frame, operands: Iterable[Value], trains: bool = False) -> None:
    run, site = frame.run, frame.site
    progress = run.progress
    if run.presumed or run.verdicts.is_muted or site is None:
        return
    progress.trains |= trains
    if progress.objectives.get(site, True) is None:
        return
    loss = losses.among_tensors(frame, operands) or _muting(frame)
    if loss is None or site not in progress.objectives:
        progress.objectives[site] = loss


def _muting(frame: Frame) -> Loss | None:
    if exceptions.is_expected(frame):
        holder = next(
            h for h, caught in frame.run.verdicts.handlers if caught & exceptions.SHAPE_ERRORS
        )
        return losses.loss_here(holder, Cause.MUTED, "errors in this call are caught")
    for outer in frame.chain():
        if not all(guard.trusted for guard in paths.guards_in(outer)):
            subjects = (g.condition.subject for g in paths.guards_in(outer) if not g.trusted)
            known = losses.first_among(subjects)
            detail = "a condition that cannot be decided leads to this line"
            return known if known and known.site else losses.loss_here(outer, Cause.MUTED, detail)
    return None


def note_unfollowed(
    frame: Frame, name: str, result: Value, args: list[Value], only_reads: bool
) -> None:
    """A call that was not followed may be the one that trains."""
    if name == "backward":
        note_objective(frame, args[:1] or [result], trains=True)
    elif (
        not only_reads
        and conventions.may_train(name)
        and result.loss
        and not frame.run.verdicts.is_muted
    ):
        frame.run.progress.escapes.append(result.loss)
