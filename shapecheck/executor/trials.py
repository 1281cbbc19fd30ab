"""Verify one operator: draw calls, vary them, compare, and shrink what disagrees."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import torch

from shapecheck.executor.calls import Call, Operand
from shapecheck.executor.catalog import samplers_of
from shapecheck.executor.comparison import compare
from shapecheck.executor.devices import placement_problem
from shapecheck.executor.draw import DTYPES, Draw
from shapecheck.executor.projects import compare_imports
from shapecheck.executor.real import Execution, as_source, execute, exists, spelt_for
from shapecheck.executor.variation import perturbed, simplifications
from shapecheck.rules.registry import all_rules

IMPORTS = "imports"  # the name under which generated projects are compared with Python
DISGUISES = 2
DISGUISES_WHILE_SHRINKING = 12
SHRINKING_STEPS = 150
SAMPLES_PER_PLACEMENT = 50  # fake tensors are slow


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    samples: int = 100
    device: str = "cpu"


@dataclass
class Tally:
    """How the calls of one operator went."""

    name: str
    samples: int = 0
    accepted: int = 0  # by torch
    decided: int = 0  # of those, by the rule too
    caught: int = 0  # refused by both
    missed: int = 0
    crashes: int = 0  # of torch itself
    disagreements: int = 0
    is_removed: bool = False  # from this version of torch, which keeps the name only to say so
    reports: dict[str, str] = field(default_factory=dict)  # one for each kind of disagreement

    def add(self, other: Tally) -> None:
        for count in ("samples", "accepted", "decided", "caught", "missed", "disagreements"):
            setattr(self, count, getattr(self, count) + getattr(other, count))
        self.is_removed |= other.is_removed
        self.reports = other.reports | self.reports

    @property
    def problems(self) -> list[str]:
        if self.reports or self.decided or self.is_removed or _lacks_accelerator(self.name):
            return list(self.reports.values())
        return [f"none of the {self.accepted} calls that torch accepts got an answer"]


def verify(
    name: str,
    settings: Settings,
    numbers: Iterable[int] | None = None,
    announce: Callable[[int], None] = lambda number: None,
) -> Tally:
    """Run the samples with these numbers, or else all of them."""
    tally = Tally(name)
    numbers = range(settings.samples) if numbers is None else numbers
    if name == IMPORTS:
        for number in numbers:
            is_decided, complaint = compare_imports(f"{settings.seed} {number}")
            reports = {_kind(complaint): complaint} if complaint else {}
            tally.add(Tally(name, 1, 1, is_decided, disagreements=len(reports), reports=reports))
    elif not samplers_of(name):
        tally.reports["samples"] = "there are no samples"
    elif name in all_rules() and not exists(name):
        tally.reports["name"] = "the library has no such name"
    else:
        for number in numbers:
            announce(number)
            is_placed = settings.device != "cpu" or (number + 1) % SAMPLES_PER_PLACEMENT == 0
            _Trial(tally, settings.device, f"{settings.seed} {name} {number}", is_placed).run()
    return tally


@dataclass
class _Trial:
    tally: Tally
    device: str
    seed: str
    is_placed: bool  # whether devices and gradients are compared too

    def run(self) -> None:
        name = self.tally.name
        draw = Draw(self.seed, name)
        try:
            call = spelt_for(name, draw.choice(samplers_of(name))(draw))
        except Exception:
            self.tally.reports["sample"] = f"broken sample: {traceback.format_exc(limit=-3)}"
            return
        if call is None:
            return
        self.tally.samples += 1
        execution = self._attempt(call)
        result = execution.result
        self._attempt(perturbed(call, draw))
        if self.is_placed and execution.error is None:
            self._place(call)
        rules = all_rules().get(name) if name.startswith("torch.") else None
        if rules and rules[0].out and isinstance(result, torch.Tensor) and draw.chance(0.3):
            shape = draw.one_of((0,), tuple(result.shape))
            dtype = str(result.dtype).removeprefix("torch.") if draw.chance(0.7) else DTYPES
            out: Operand = draw.tensor(shape, dtype, contiguous=True)
            self._attempt(Call(call.args, {**call.kwargs, "out": out}))

    def _place(self, call: Call) -> None:
        name = self.tally.name
        problem = placement_problem(name, call, Draw(f"{self.seed} placed", name), self.device)
        if problem is not None:
            self.tally.disagreements += 1
            self.tally.reports.setdefault(_kind(problem), f"{problem}\n\n{as_source(name, call)}")

    def _attempt(self, call: Call) -> Execution:
        tally = self.tally
        execution = execute(tally.name, call, self.device)
        verdict = compare(tally.name, call, execution, None)
        if execution.error is None:
            tally.accepted += 1
            tally.decided += verdict.decided
        else:
            tally.caught += verdict.refused
            tally.missed += verdict.missed
            tally.is_removed |= "is now removed" in str(execution.error)
        count = DISGUISES if execution.error is None else 1
        complaint = verdict.disagreement or next(self._disguised(call, execution, count), None)
        if complaint is not None:
            tally.disagreements += 1
            if _kind(complaint) not in tally.reports:
                tally.reports[_kind(complaint)] = self._shrunk(call, complaint)
        return execution

    def _disguised(self, call: Call, execution: Execution, count: int) -> Iterator[str]:
        for number in range(count):
            verdict = compare(self.tally.name, call, execution, f"{self.seed} {number}")
            if verdict.disagreement is not None:
                yield verdict.disagreement

    def _shrunk(self, call: Call, complaint: str) -> str:
        name = self.tally.name
        candidates = simplifications(call)
        for _ in range(SHRINKING_STEPS):
            if (candidate := next(candidates, None)) is None:
                break
            execution = execute(name, candidate, self.device)
            found = compare(name, candidate, execution, None).disagreement or next(
                self._disguised(candidate, execution, DISGUISES_WHILE_SHRINKING), None
            )
            if found is not None and _kind(found) == _kind(complaint):
                call, complaint, candidates = candidate, found, simplifications(candidate)
        return f"{complaint}\n\n{as_source(name, call)}"


def _lacks_accelerator(name: str) -> bool:
    return ("cuda" in name or "pin_memory" in name) and not torch.cuda.is_available()


def _kind(complaint: str) -> str:
    return complaint.partition(":")[0]
