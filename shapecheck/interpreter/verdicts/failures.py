"""Turning a rule's violation into a failure, unless something says that it may not happen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import PLAIN_MANAGER
from shapecheck.findings import codes
from shapecheck.findings.analysis import Failure, Site
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.ledgers import Suspect
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.rules.placement.mixing import MisplacedError
from shapecheck.rules.replay import replay
from shapecheck.rules.require import ViolationError
from shapecheck.rules.silent.discards import DiscardedError
from shapecheck.tensors.tensor import Tensor, show_dims

Call = tuple[str, Sequence[Any], dict[str, Any]]

REMARK = "remark"  # the key of a fact that every finding on the path should mention
_FACTORIES = ("torch.zeros", "torch.ones", "torch.empty", "torch.full")
MAX_FAILURES = 2000
MAX_ORIGINS = 3
RUNTIME_ERRORS = (codes.INNER_SIZE, codes.ELEMENT_COUNT, codes.VIEW_STRIDES)
WRONG_EVEN_IF_IT_RUNS = (
    codes.SCRAMBLED_AXES,
    codes.UNSUMMED_SOFTMAX,
    codes.COINCIDENT_SIZES,
    codes.DISCARDED_RESULT,
)


class RepeatedError(Exception):
    """A rerun has met every failure that it was made for."""


def report(
    frame: Frame, violation: ViolationError, call: Call | None = None, may_run: bool = False
) -> None:
    run, verdicts = frame.run, frame.run.verdicts
    is_silent_bug = violation.code.number.startswith("SHP9")
    verdicts.reports += 1
    verdicts.hazards += not is_silent_bug
    if verdicts.is_muted or len(verdicts.failures) >= MAX_FAILURES:
        return
    guards = paths.guards_over(frame)
    if not is_silent_bug and exceptions.is_expected(frame, _exception_of(violation, call)):
        return
    if violation.code is codes.INDEX_VALUE and any(guard.is_assumed for guard in guards):
        return  # any test of the data may be what keeps such values away
    if violation.code is codes.SCRAMBLED_AXES and _is_initializer(frame):
        return  # random weights have no order to lose
    operands = [*call[1], *call[2].values()] if call else []
    if run.presumed and any(0 in tensor.dims for tensor in _tensors_among(operands)):
        return  # a placeholder for a size that a real caller supplies
    if run.presumed and violation.code is codes.INVALID_ARGUMENT and _are_left_out(operands):
        return
    visible = (outer.site for outer in frame.chain() if outer.visible is outer)
    stack = tuple(site for site in visible if site)[::-1]
    if not stack:
        return
    if verdicts.unread_managers and not run.assume(PLAIN_MANAGER):
        return
    details = list(violation.details)
    example = replay(*call) if call and not is_silent_bug else None
    if example and example.example:
        sizes = ", ".join(f"{name} = {size}" for name, size in example.example.items())
        details.append(f"it fails, for example, with {sizes}")
    if REMARK in run.known:
        details.append(run.known[REMARK])
    notes = [pair for pair in _origins(violation, operands) if pair[0] != stack[-1]]
    if violation.earlier_site:
        notes, stack = [(stack[-1], "its result is used here")], (violation.earlier_site,)
    mistake: object = _division_behind(frame, violation, operands)
    if isinstance(mistake, tuple):
        notes.append((mistake, "this `/` gives a float"))
    failure = Failure(
        code=violation.code.number,
        message=violation.message,
        stack=stack,
        notes=tuple(notes),
        details=tuple(details),
        help=violation.help,
        presumed=run.presumed and violation.code not in WRONG_EVEN_IF_IT_RUNS,
        rename=violation.rename if frame.visible is frame else None,
        replay=example.expression if example else None,
    )
    assumed, untrusted = sum(g.is_assumed for g in guards), sum(not g.trusted for g in guards)
    mistake = mistake or _misfit_of(violation, operands)
    if isinstance(violation, MisplacedError) and run.presumed:
        mistake = violation.mistake
    elif isinstance(violation, DiscardedError):
        mistake = violation.effect
    verdicts.failures.append(
        Suspect(failure, len(guards), may_run, assumed, untrusted, mistake, run.budget.left)
    )
    if verdicts.awaited and not guards:
        verdicts.awaited.discard((failure.code, stack))
        if not verdicts.awaited:
            raise RepeatedError


def would_be_muted(frame: Frame) -> bool:
    is_silent = frame.run.verdicts.is_muted or exceptions.is_expected(frame)
    return is_silent or not all(
        g.trusted for outer in frame.chain() for g in paths.guards_in(outer)
    )


def report_warnings(frame: Frame, call: Call | None) -> None:
    warnings, frame.run.warnings = frame.run.warnings, []
    for warning in warnings:
        if isinstance(warning, ViolationError):
            report(frame, warning, call, may_run=True)


def _is_initializer(frame: Frame) -> bool:
    return frame.function is not None and conventions.draws_weights(frame.function.node.name)


def _division_behind(frame: Frame, violation: ViolationError, operands: list[Any]) -> Site | None:
    divisions = frame.run.verdicts.divisions if violation.code is codes.INVALID_ARGUMENT else {}
    parts = (p for each in operands for p in (each if type(each) in (tuple, list) else [each]))
    return next((divisions[id(part)][1] for part in parts if id(part) in divisions), None)


def _misfit_of(violation: ViolationError, operands: list[Any]) -> object:
    """One tensor is fed to several layers that are built alike, as queries and keys are."""
    if isinstance(violation, MisplacedError):
        return _made_without_device(violation.origin)
    tensors = _tensors_among(operands)
    if len(tensors) < 2 or not all(tensor.is_registered for tensor in tensors[1:]):
        return None
    return violation.code, tensors[0], tensors[1].dims


def _made_without_device(origin: Any) -> object:
    """One helper that leaves its tensors on the CPU makes every use of them fail."""
    while origin and origin.source:
        origin = origin.source
    return origin.site if origin and origin.operator in _FACTORIES else None


def _exception_of(violation: ViolationError, call: Call | None) -> str | None:
    """The class of what is raised, where that is always the same."""
    is_torch = call is not None and call[0].startswith(("torch.", "Tensor."))
    return "RuntimeError" if is_torch and violation.code in RUNTIME_ERRORS else None


def _are_left_out(operands: list[Any]) -> bool:
    """Whether options that default to None were passed on, of which a real caller gives one."""
    return sum(operand is None for operand in operands) > 1


def _tensors_among(operands: list[Any]) -> list[Tensor]:
    return [
        tensor
        for operand in operands
        for tensor in (operand if isinstance(operand, tuple | list) else [operand])
        if isinstance(tensor, Tensor)
    ]


def _origins(violation: ViolationError, operands: list[Any]) -> Iterator[tuple[Site, str]]:
    tensors = _tensors_among(operands)
    if isinstance(violation, MisplacedError) and (origin := violation.origin):
        yield origin.site, "it comes from here"
    if violation.code is codes.VIEW_STRIDES:
        if tensors[0].reordered_at:
            site, operator = tensors[0].reordered_at[:2]
            reorders = any(word in operator for word in ("transpose", "permute", "swap", "move"))
            is_short = operator.rpartition(".")[2] in ("t", "T", "mT", "H", "mH")
            yield site, "reordered here" if reorders or is_short else "got its strides here"
        return
    seen = set()
    for tensor in tensors[:MAX_ORIGINS]:
        if tensor.origin and tensor.origin.site not in seen:
            seen.add(tensor.origin.site)
            is_dtype = violation.code.name.count("dtype")
            what = f"is {tensor.dtype}" if is_dtype else f"has shape {show_dims(tensor.dims)}"
            yield tensor.origin.site, f"{tensor.name} {what} from here"
