"""Running a script again with other options than its defaults."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import Assumption
from shapecheck.findings import codes
from shapecheck.findings.analysis import Failure
from shapecheck.interpreter import budgets
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.scenarios.variations import (
    Variation,
    option_name,
    uses_in,
    variations_of,
)
from shapecheck.interpreter.state.ledgers import Given, Suspect
from shapecheck.interpreter.values import Value
from shapecheck.interpreter.verdicts.failures import REMARK
from shapecheck.interpreter.verdicts.judge import Terms, Trial, judge
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.tensor import Tensor

NewStage = Callable[[frozenset[Assumption]], Stage]


def worth_reporting(trial: Trial, variation: Variation) -> list[Suspect]:
    """Not a check by which the code refuses the combination, or weights saved with another.

    Of two sizes that were parted, only a layer that is built with the wrong one counts: where
    tensors meet, as in a residual sum, the sizes are plainly meant to agree.
    """
    refusals = codes.FAILING_CHECK.number, codes.STATE_DICT_MISMATCH.number
    kept = [s for s in trial.suspects if s.failure.code not in refusals]
    if len(kept) < len(trial.suspects) or not (variation.partners or variation.is_tied):
        return kept if len(kept) == len(trial.suspects) else []
    of_layers: tuple[str, ...] = (codes.INNER_SIZE.number, codes.LAYER_FEATURES.number)
    if variation.is_tied:
        of_layers += (codes.ELEMENT_COUNT.number, codes.HIDDEN_STATE.number)
        is_inner = all(s.failure.code in of_layers and not _is_about_input(s) for s in kept)
        return kept if is_inner else []
    is_layers = all(s.failure.code in of_layers and s.mistake is not None for s in kept)
    return kept if is_layers else []


def _is_about_input(suspect: Suspect) -> bool:
    """Two layers that take the same argument are meant to be equally wide."""
    parts = suspect.mistake if type(suspect.mistake) is tuple else ()
    return any(type(part) is Tensor and part.origin is None for part in parts)


class VariedRuns:
    def __init__(self, base: Stage, new_stage: NewStage) -> None:
        run = base.run
        self.base = base
        self.new_stage = new_stage
        self.defaults = {
            option_name(g.name): g for g in run.givens.read if g.place.node is not None
        }
        scale = budgets.THOROUGH_SCALE if run.options.thorough else 1
        self.steps = budgets.STEPS_FOR_VARIED_RUNS * scale
        self.skipped = 0

    def failures(self) -> Iterator[Failure]:
        run = self.base.run
        if not (self.defaults and run.recorder.succeeded):
            return
        values = {name: ast.literal_eval(given.text) for name, given in self.defaults.items()}
        uses = [
            uses_in(module, None) for module in run.imports.modules if run.loader.is_own(module)
        ]
        for variation in variations_of(values, uses):
            if conventions.is_batch_size(variation.name) and not run.progress.trains:
                continue
            self.steps -= self.base.spent + budgets.STEPS_PER_COMMAND
            if self.steps < 0:
                self.skipped += 1
            elif found := list(self._judged(variation)):
                yield from found
                return

    def _judged(self, variation: Variation) -> Iterator[Failure]:
        changed: dict[Given, Value] = {self.defaults[variation.name]: variation.value}
        trial = self._run(changed)
        suspects = worth_reporting(trial, variation)
        if suspects and variation.partners:
            together = {self.defaults[name]: variation.value for name in variation.partners}
            suspects = [] if self._run(changed | together).suspects else suspects
        elif suspects and type(variation.value) is not int:
            certain = {each.identity for each in self._run(self._open_sizes() | changed).suspects}
            suspects = [each for each in suspects if each.identity in certain]

        def rerun(terms: Terms) -> Sequence[Suspect]:
            return self._run(changed, terms.refused).suspects

        flag = self.defaults[variation.name].name
        call = (
            flag
            if type(variation.value) is bool and flag[0] == "-"
            else f"{flag} {variation.value}"
        )
        for failure in judge(with_fields(trial, suspects=suspects, givens=(), call=call), rerun):
            remark = self.base.run.known.get(REMARK)  # that all options have their defaults
            yield replace(failure, details=tuple(d for d in failure.details if d != remark))

    def _open_sizes(self) -> dict[Given, Value]:
        """Whoever changes one option may set the sizes to go with it."""
        return {
            given: symbol(name, Source.PARAMETER)
            for name, given in self.defaults.items()
            if given.text.isdigit()
            and given.text != "0"
            and not conventions.is_count_of_rounds(name)
        }

    def _run(
        self, changed: Mapping[Given, Value], refused: frozenset[Assumption] = frozenset()
    ) -> Trial:
        stage = self.new_stage(self.base.run.refused | refused)
        stage.run.givens.changed = changed
        return stage.run_top_level()
