"""Put one call to torch and to the rules, and compare their answers."""

from __future__ import annotations

import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from shapecheck.certainty.assumptions import ABOUT_REAL_SIZES
from shapecheck.executor.calls import Call, Operand
from shapecheck.executor.catalog import samplers_of
from shapecheck.executor.claims import Claims, WrongClaimError
from shapecheck.executor.disguise import Disguise
from shapecheck.executor.real import Execution, module_source
from shapecheck.executor.references import values_differ
from shapecheck.findings.analysis import Failure
from shapecheck.interpreter.scenarios.entries import evaluate
from shapecheck.interpreter.values.sources import Loader, SourceModule
from shapecheck.project.snippets import snippet
from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import AUTOCAST, BY_NAME
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

# Rules for these must refuse whatever torch refuses. Those for the rest may let some calls pass.
CORE = frozenset(
    """matmul mm bmm dot mv addmm baddbmm mul view view_as reshape reshape_as permute transpose t T
    mT contiguous flatten unflatten expand expand_as squeeze unsqueeze narrow scatter scatter_add
    scatter_reduce gather index_select imatmul imul""".split()
)

_DEPENDS_ON_DEVICE_OR_VALUES = re.compile(
    r"not implemented|without overflow|Expected dtype int64 for index|expected scalar type Long|"
    r"not compiled with|NVIDIA driver|accelerator",
    re.IGNORECASE,
)
_RETURN_NOTHING = ("__setitem__", "ndarray.resize")
_SILENT_BUGS = "SHP9"


@dataclass
class Verdict:
    decided: bool = False
    refused: bool = False
    missed: bool = False  # torch refuses, for a reason that a rule could know, and the rule passes
    disagreement: str | None = None
    result: Any = None


def compare(name: str, call: Call, execution: Execution, disguise_seed: str | None) -> Verdict:
    comparison = _Comparison(
        name, call, execution, Disguise(disguise_seed, _may_assume_batch(name))
    )
    try:
        verdict = (
            comparison.of_rule() if call.source is None else comparison.of_program(call.source)
        )
    except WrongClaimError as error:
        verdict = Verdict(disagreement=f"wrong claim: {error}")
    except Exception:
        verdict = Verdict(disagreement=f"internal error: {traceback.format_exc(limit=-4)}")
    if verdict.disagreement and disguise_seed is not None:
        values = ", ".join(f"{k}={v}" for k, v in comparison.disguise.values.items())
        verdict.disagreement += f"\nseen as {comparison.seen_as()}"
        verdict.disagreement += f"\nwhere {values} ({comparison.disguise.source.name})" * bool(
            values
        )
    return verdict


def is_core(name: str) -> bool:
    owner, _, last = name.rpartition(".")
    return owner in ("torch", "Tensor") and last.strip("_") in CORE


@dataclass
class _Comparison:
    name: str
    call: Call
    execution: Execution
    disguise: Disguise
    abstract: Call | None = None

    def seen_as(self) -> str:
        return f"{self.abstract.args} {self.abstract.kwargs}" if self.abstract else ""

    def of_rule(self) -> Verdict:
        with using(Scope()) as surroundings:
            surroundings.refused = ABOUT_REAL_SIZES
            abstract = self._disguised()
            try:
                outcome = apply_rules(all_rules()[self.name], abstract.args, abstract.kwargs)
            except ViolationError as violation:
                return self._refusal(violation.message)
            for warning in surroundings.warnings:
                if isinstance(warning, ViolationError) and _SILENT_BUGS not in warning.code.number:
                    return self._refusal(warning.message)
            return self._acceptance(outcome.result, outcome.decided, outcome.changed)

    def of_program(self, source: str) -> Verdict:
        def inspect(result: object, failures: list[Failure]) -> Verdict:
            for failure in failures:
                if failure.severity == "error":
                    return self._refusal(failure.message)
            is_vague = isinstance(result, Tensor) and result.rank is None
            is_unknown = isinstance(result, Unknown) and not result.is_number
            return self._acceptance(result, not (is_vague or is_unknown), None)

        return evaluate(*_lowered(source), lambda: self._disguised().kwargs, inspect)

    def _disguised(self) -> Call:
        self.abstract = self.disguise.arguments(self.call, self.execution.ranges)
        return self.abstract

    def _refusal(self, message: str) -> Verdict:
        is_false = self.execution.error is None and not self.disguise.breaks_allowance
        return Verdict(True, True, disagreement=f"false refusal: {message}" if is_false else None)

    def _acceptance(
        self, result: Any, decided: bool, changed: Sequence[tuple[Tensor, Tensor]] | None
    ) -> Verdict:
        if self.execution.error is not None:
            return self._miss(self.execution.error)
        claims = Claims(self.disguise, any(0 in o.shape for o in self.call.operands()))
        afterwards = {id(before): after for before, after in changed or ()}
        result = afterwards.get(id(result), result)
        if not self.name.endswith(_RETURN_NOTHING):
            claims.add(result, self.execution.result, "the result")
        if changed is not None and self.abstract is not None:
            for leaf, real in zip(
                self.abstract.leaves(), self.execution.arguments.leaves(), strict=True
            ):
                if isinstance(leaf, Tensor):
                    claims.add(afterwards.get(id(leaf), leaf), real, "an operand, afterwards,")
        claims.check()
        is_concrete = isinstance(result, Tensor) and not self.disguise.hidden and decided
        if is_concrete and values_differ(self.name, self.call, result, self.execution.result):
            return Verdict(disagreement="wrong values: torch's differ from the reference's")
        return Verdict(decided, result=result)

    def _miss(self, error: Exception) -> Verdict:
        if self.disguise.hidden or not _is_knowable(error, self.call.operands()):
            return Verdict()
        complaint = f"missed refusal: {error}" if is_core(self.name) else None
        return Verdict(missed=True, disagreement=complaint)


def _may_assume_batch(name: str) -> bool:
    """Layers take a caller's tensor of unknown rank to be batched."""
    return any(".samples.nn" in sampler.__module__ for sampler in samplers_of(name))


def _is_knowable(error: Exception, operands: Sequence[Operand]) -> bool:
    """Arguments of the wrong type fit no rule, and autocast can reconcile some dtypes. The stride
    of an axis with one element is not tracked.
    """
    narrow = {operand.dtype for operand in operands if BY_NAME.get(operand.dtype) in AUTOCAST}
    return not (
        isinstance(error, TypeError | NotImplementedError)
        or _DEPENDS_ON_DEVICE_OR_VALUES.search(str(error))
        or len(narrow) > 1
        or ("self.stride(" in str(error) and any(size < 2 for size in operands[0].shape))
    )


@cache
def _lowered(source: str) -> tuple[SourceModule, Loader]:
    return snippet(module_source(source))
