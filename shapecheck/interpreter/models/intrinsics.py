"""`_shapecheck`: what the prelude cannot say in plain Python."""

from __future__ import annotations

from shapecheck.certainty import assumptions
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import forgetting, iteration, truthiness
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import Choice, Instance, ListValue, Value, is_number
from shapecheck.interpreter.values.table import CLASSES, native
from shapecheck.interpreter.verdicts import failures
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, opaque
from shapecheck.tensors.unknowns import Element, Many, Number, Unknown


@native("_shapecheck.unknown")
def _unknown(frame: Frame) -> Value:
    return Unknown()


@native("_shapecheck.is_summarizing")
def _is_summarizing(frame: Frame) -> bool:
    """Whether counts matter, and calls that no check of shapes needs."""
    return frame.run.evaluator.watcher is not None


@native("_shapecheck.from_user")
def _from_user(frame: Frame, name: Value) -> Value:
    """A value that whoever runs the program chooses freely."""
    return Unknown(name if type(name) is str else None, from_caller=True)


@native("_shapecheck.unknown_size")
def _unknown_size(frame: Frame) -> Value:
    return opaque()


@native("_shapecheck.unknown_number")
def _unknown_number(frame: Frame) -> Value:
    return Number()


@native("_shapecheck.measured")
def _measured(frame: Frame, is_flag: Value = False) -> Value:
    """A number that comes and goes as the program runs, and so rules out no shapes."""
    return Element(Kind.BOOL if is_flag is True else None)


@native("_shapecheck.is_known")
def _is_known(frame: Frame, value: Value) -> bool:
    value = settle(frame.run, value)
    return not isinstance(resolve(value) if type(value) is Poly else value, Unknown | Poly)


@native("_shapecheck.surely")
def _surely(frame: Frame, value: Value) -> bool:
    """True only for what is known to be true. An undecided value opens no branch."""
    return truthiness.test(frame, value) is True


@native("_shapecheck.is_listed")
def _is_listed(frame: Frame, value: Value) -> bool:
    return isinstance(settle(frame.run, value), tuple | range | ListValue)


@native("_shapecheck.is_number")
def _is_number(frame: Frame, value: Value) -> bool:
    return is_number(settle(frame.run, value))


@native("_shapecheck.several")
def _several(frame: Frame) -> Value:
    return (Many(),)


@native("_shapecheck.ntuple")
def _ntuple(frame: Frame, value: Value, count: Value) -> Value:
    value = settle(frame.run, value)
    if type(count) is not int or count > 16:
        return Unknown()
    if isinstance(value, tuple | ListValue | Instance | str | range):
        return value if type(value) is str else iteration.items_of(frame, value)
    if type(value) is Choice and not is_number(value):
        return paths.split(frame, value, lambda arm: _ntuple(frame, arm, count))
    guess = assumptions.WIDTH_IS_NUMBER if count == 1 else assumptions.SQUARE_KERNEL
    if isinstance(value, Unknown) and not (
        value.is_number or (value.from_caller and frame.run.assume(guess))
    ):
        return tuple(frame.run.derive("side", value, place) for place in range(count))
    return (value,) * count


@native("_shapecheck.forget")
def _forget(frame: Frame, value: Value) -> None:
    forgetting.forget(frame.run, value)


@native("_shapecheck.call_later")
def _call_later(frame: Frame, callback: Value) -> None:
    forgetting.unknown_call(frame, Unknown(), [callback], {})


@native("_shapecheck.remark")
def _remark(frame: Frame, text: Value) -> None:
    """Say on every later finding what this path rests on."""
    frame.run.learn(failures.REMARK, text)


@native("_shapecheck.has_no_options")
def _has_no_options(frame: Frame) -> bool:
    """Whether the entry file is the script, and leaves `sys.argv` alone."""
    run = frame.run
    return "argv" not in run.entry.tree.stored_attributes and "sys.argv" not in run.imports.library


@native("sys.exit exit quit os._exit", takes_runs=True)
def _exit(frame: Frame, /, *args: Value) -> None:
    raise RaisedError(CLASSES["SystemExit"])
