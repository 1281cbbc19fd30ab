"""How a model says what it guesses, what it does not know, and where a value came from."""

from __future__ import annotations

from shapecheck.certainty.assumptions import ASSUMPTIONS, OTHER_OPTION
from shapecheck.certainty.causes import Cause, Loss
from shapecheck.findings.analysis import Place
from shapecheck.findings.codes import CODES
from shapecheck.interpreter.objects.tensor_calls import lower
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.state.ledgers import Given
from shapecheck.interpreter.values import ListValue, Value
from shapecheck.interpreter.values.table import CLASSES, native
from shapecheck.interpreter.verdicts import failures
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.interpreter.verdicts.objectives import note_objective
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.unknowns import Unknown


@native("_shapecheck.assume")
def _assume(frame: Frame, name: str) -> bool:
    return frame.run.assume(ASSUMPTIONS[name])


@native("_shapecheck.lost")
def _lost(frame: Frame, cause: str, detail: Value) -> Value:
    return Unknown(loss=_loss(frame, cause, detail))


@native("_shapecheck.lost_size")
def _lost_size(frame: Frame, cause: str, detail: Value, name: Value = None) -> Value:
    loss = _loss(frame, cause, detail)
    return symbol(name if type(name) is str else None, Source.OPAQUE, loss=loss)


@native("_shapecheck.stop")
def _stop(frame: Frame, cause: str, detail: Value) -> None:
    """The run ends here unchecked, as when its parser refuses the command."""
    frame.run.progress.stopped_by = _loss(frame, cause, detail)
    raise RaisedError(CLASSES["SystemExit"])


def _loss(frame: Frame, cause: str, detail: Value) -> Loss:
    return loss_here(frame, Cause(cause), detail if type(detail) is str else "a value is unknown")


@native("_shapecheck.note_trained")
def _note_trained(frame: Frame, outputs: Value) -> None:
    """Gradients of these are taken, by another way than `backward`."""
    items = outputs.items if type(outputs) is ListValue else outputs
    operands = items if type(items) is tuple else [outputs]
    note_objective(frame, (lower(frame, operand) for operand in operands), trains=True)


@native("_shapecheck.fail")
def _fail(frame: Frame, code: str, message: Value, help: Value = None) -> None:
    """The real library raises here."""
    if type(message) is str:
        advice = help if type(help) is str else None
        failures.report(frame, ViolationError(CODES[code], message, advice))


def given(frame: Frame, value: Value, name: str, place: Place | None) -> Value:
    """Pass a value from outside the source through this, so that findings can point at it."""
    if place is None or type(value) not in (int, bool, str):
        return value
    supplied = Given(name, repr(value), place)
    frame.run.givens.read[supplied] = None
    if supplied in frame.run.givens.changed and frame.run.assume(OTHER_OPTION):
        return frame.run.givens.changed[supplied]
    return Unknown(name) if supplied in frame.run.givens.withheld else value
