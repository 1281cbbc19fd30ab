"""The one place that sets a severity.

A failure that no guess went into is an error. Otherwise its scenario is run again without the
guesses: a failure that comes again is an error too, and any other is a warning that names them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from shapecheck.certainty.assumptions import (
    ASSUMPTIONS,
    BRANCH_TAKEN,
    DEFAULT_OPTIONS,
    OTHER_OPTION,
    Assumption,
)
from shapecheck.findings.analysis import Failure, Place, Site
from shapecheck.interpreter.state.ledgers import Given, Suspect
from shapecheck.rules.silent.discards import Effect

OF_OPTIONS = frozenset({DEFAULT_OPTIONS, OTHER_OPTION})  # a call with others disproves nothing
MAX_RERUNS_FOR_GIVENS = 12
MAX_GIVENS_NAMED = 4
MAX_AXIS_NUMBER = 4  # a message's smaller numbers may be axes or ranks, not sizes

Identity = tuple[str, tuple[Site, ...]]


@dataclass(frozen=True)
class Trial:
    """What one run of a scenario found, and what it leaned on."""

    suspects: Sequence[Suspect]
    assumed: frozenset[Assumption]
    givens: Sequence[Given] = ()
    call: str = ""  # as the scenario made it, where defaults were taken


@dataclass(frozen=True)
class Terms:
    """What a rerun goes without, and the failures that it is made for."""

    awaited: frozenset[Identity]
    refused: frozenset[Assumption] = frozenset()
    withheld: frozenset[Given] = field(default_factory=frozenset)


def judge(trial: Trial, rerun: Callable[[Terms], Sequence[Suspect]]) -> Iterator[Failure]:
    suspects = _one_for_each_mistake(_surest(trial.suspects))
    awaited = frozenset(suspects)

    @cache
    def repeated(
        refused: frozenset[Assumption], withheld: frozenset[Given] = frozenset()
    ) -> dict[Identity, Suspect]:
        return _surest(rerun(Terms(awaited, refused, withheld)))

    clashes_of_defaults: list[set[int]] = []
    for identity, suspect in suspects.items():
        needs: list[Assumption] = []
        strict = (
            repeated(frozenset(ASSUMPTIONS.values())).get(identity) if trial.assumed else suspect
        )
        if strict is None or strict.assumed > suspect.assumed:
            used = [each for each in ASSUMPTIONS.values() if each in trial.assumed]
            if len(used) > 1:
                needs = [
                    each for each in used if not _is_as_sure(repeated(frozenset([each])), suspect)
                ]
            needs = (
                [OTHER_OPTION]
                if OTHER_OPTION in needs and set(needs) == OF_OPTIONS
                else needs or used
            )
        needs += [BRANCH_TAKEN] * bool(suspect.assumed)
        if DEFAULT_OPTIONS in needs and not suspect.may_run:
            # Two defaults that disagree are one mistake, in however many layers they meet.
            sizes = {size for size in _numbers_in(suspect.failure) if size > MAX_AXIS_NUMBER}
            if any(len(sizes & earlier) > 1 for earlier in clashes_of_defaults):
                continue
            clashes_of_defaults.append(sizes)

        def survives(withheld: frozenset[Given], suspect: Suspect = suspect) -> bool:
            return _is_as_sure(repeated(frozenset(), withheld), suspect)

        failure, is_error = suspect.failure, not (needs or suspect.may_run)
        givens = () if suspect.may_run else trial.givens  # no value decides a silent bug
        yield replace(
            failure,
            severity="error" if is_error else "warning",
            details=(*failure.details, *(_named(each, trial) for each in needs)),
            givens=tuple(_deciding(givens, failure, survives)),
            presumed=failure.presumed and not is_error and OF_OPTIONS.isdisjoint(needs),
        )


def _surest(suspects: Sequence[Suspect]) -> dict[Identity, Suspect]:
    """For each place and chain of calls, the first failure that takes the fewest branches."""
    found: dict[Identity, Suspect] = {}
    for suspect in suspects:
        if not suspect.untrusted and not _is_as_sure(found, suspect):
            found[suspect.identity] = suspect
    return found


def _one_for_each_mistake(suspects: dict[Identity, Suspect]) -> dict[Identity, Suspect]:
    first: dict[object, Suspect] = {}
    for suspect in sorted(suspects.values(), key=lambda suspect: suspect.assumed):
        if not _has_raised(suspect.mistake, suspects):
            first.setdefault(suspect.mistake or suspect.identity, suspect)
    return {suspect.identity: suspect for suspect in first.values()}


def _has_raised(mistake: object, suspects: dict[Identity, Suspect]) -> bool:
    """A discarded result is not reported beside the failure that comes of it."""
    return type(mistake) is Effect and any(code.startswith(mistake.codes) for code, _ in suspects)


def _is_as_sure(found: dict[Identity, Suspect], suspect: Suspect) -> bool:
    return suspect.identity in found and found[suspect.identity].assumed <= suspect.assumed


def _named(assumption: Assumption, trial: Trial) -> str:
    call = f", as in `{trial.call}`" if assumption in OF_OPTIONS and trial.call else ""
    return f"this assumes that {assumption.text}{call}"


def _numbers_in(failure: Failure) -> list[int]:
    return [int(digits) for digits in re.findall(r"\b\d{1,18}\b", failure.message)]


def _deciding(
    givens: Sequence[Given], failure: Failure, survives: Callable[[frozenset[Given]], bool]
) -> list[tuple[Place, str]]:
    """The values without which the failure is not certain. Halving finds few among many."""
    shown = _numbers_in(failure)

    def remoteness(given: Given) -> int:
        if not given.text.isdigit():
            return 3
        size = int(given.text)
        return 0 if size in shown else 1 if size > 1 and any(n % size == 0 for n in shown) else 2

    ranked = sorted((given for given in givens if given.text[:1] not in "'\""), key=remoteness)
    pending = [[given for given in ranked if remoteness(given) == rank] for rank in range(4)]
    pending = [group for group in pending if group]
    found: list[Given] = []
    for _ in range(MAX_RERUNS_FOR_GIVENS):
        if not pending or len(found) == MAX_GIVENS_NAMED:
            break
        group = pending.pop(0)
        if survives(frozenset(group)):
            continue
        if len(group) == 1:
            found += group
        else:
            pending[:0] = group[: len(group) // 2], group[len(group) // 2 :]
    return [(given.place, f"`{given.name}` is {given.text} from here") for given in found]
