"""Keeping the marks on tensors, and withdrawing a warning about a view that is undone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.findings import codes
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value
from shapecheck.rules.silent.marking import marks_of
from shapecheck.rules.views.intent import Fit, fit
from shapecheck.tensors.marks import Marks
from shapecheck.tensors.tensor import Tensor

_RESHAPING = frozenset("flatten reshape reshape_as view view_as".split())
_SCRAMBLED = codes.SCRAMBLED_AXES
_NEVER_TRUSTED = 1 << 20  # a failure stays in its place, as loops and branches count them


def mark(
    frame: Frame, operator: str, args: Sequence[Any], named: dict[str, Any], result: Value
) -> None:
    for made in result if isinstance(result, tuple) else (result,):
        if type(made) is Tensor:
            made.marks = marks_of(operator, args, named, made, frame.site)


def follow_views(frame: Frame, operator: str, operands: list[Tensor], result: Value) -> None:
    """Called after a reshape's own warning, if any, is reported and its result is marked."""
    run = frame.run
    failures = run.verdicts.failures
    if not failures or operator not in _RESHAPING or type(result) is not Tensor:
        return
    if not operands or operands[0].rank is None or result.rank is None:
        return
    input, site = operands[0], frame.site
    undone = [
        at
        for at in (input.marks.scrambled_at if input.marks else ())
        if (old := run.known.get((_SCRAMBLED, at))) and fit(old, result.shape) is Fit.MERGES
    ]
    latest = failures[-1].failure
    if undone:
        run.memory.spoiled += 1
        withdrawn = {(_SCRAMBLED.number, at) for at in (*undone, site)}
        for place, each in enumerate(failures):
            if (each.failure.code, each.failure.stack[-1]) in withdrawn:
                failures[place] = each._replace(untrusted=_NEVER_TRUSTED)
    elif (latest.code, latest.stack[-1]) == (_SCRAMBLED.number, site):
        run.learn((_SCRAMBLED, site), input.shape)
        result.marks = (result.marks or Marks())._replace(scrambled_at=(site,))
