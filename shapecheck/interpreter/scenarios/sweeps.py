"""A script may have hundreds of commands. This groups them, and puts them in order."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from shapecheck.readers.command import Command, Word

LEAST_GROUP = 4  # showing that a group is one run takes two more runs
SUSPECT_WEIGHT = 100

_FRACTION = re.compile(r"(.*=)?-?(\d*\.\d+|[\d.]+e-?\d+)")
_WHOLE = re.compile(r"(.*=)?-?\d+")
_LARGE = re.compile(r"(.*=)?[1-9][0-9]+")
_BOOKKEEPING = re.compile(
    r"(?<![a-z])(seed|lr|rate|decay|epochs?|itr|iters?|steps|patience|workers|gpus?|devices?|fold"
    r"|(?<!env.)id|des|tag|run|exp|experiment|project|log|logdir|save|out|output|port)(?![a-z])",
    re.IGNORECASE,
)

_Feature = tuple[str, str | None]  # an option, and one of its values


class Group(NamedTuple):
    """Commands that differ only in what looks like bookkeeping, such as a seed."""

    commands: list[Command]

    @property
    def blurred(self) -> Command:
        """A command that stands for them all: where they differ, it is unknown."""
        first = self.commands[0]
        columns = zip(*(command.arguments for command in self.commands), strict=True)
        settings = zip(*(command.environment for command in self.commands), strict=True)
        return replace(
            first,
            arguments=tuple(map(_common, columns)),
            environment=tuple((same[0][0], _common([w for _, w in same])) for same in settings),
        )


def groups_of(commands: Sequence[Command]) -> list[Group]:
    """The groups that differ most from the earlier ones come first."""
    groups: dict[object, dict[object, Command]] = {}
    for command in commands:
        features = [*_features(command)]
        rest = command.folder, command.function, command.import_folders, command.passes_rank
        spread = tuple(word.is_spread for word in command.arguments)
        outline = tuple(None if _is_bookkeeping(each) else each for each in features)
        names = tuple(name for name, _ in features)
        groups.setdefault((outline, names, spread, rest), {}).setdefault(tuple(features), command)
    return list(_most_novel_first([Group([*members.values()]) for members in groups.values()]))


def _common(words: Sequence[Word]) -> Word:
    if all(word.text == words[0].text for word in words):
        return words[0]
    name, equals, _ = (words[0].text or "").partition("=")
    return Word(None, start=name + equals if equals else "")


def _features(command: Command) -> Iterator[_Feature]:
    option = ""
    for word in command.arguments:
        text = word.start if word.text is None else word.text
        if "=" in text:
            yield text.partition("=")[0], word.text
        elif text.startswith("-") and not (_WHOLE.fullmatch(text) or _FRACTION.fullmatch(text)):
            option = text
            yield "", text
        else:
            yield option, word.text
    for name, word in command.environment:
        yield name, word.text


@lru_cache(maxsize=4096)
def _is_bookkeeping(feature: _Feature) -> bool:
    name, text = feature
    return text is not None and bool(_BOOKKEEPING.search(name) or _FRACTION.fullmatch(text))


def _weight(feature: _Feature) -> int:
    """A name picks a model or a data set, and so other code. A whole number may be a size."""
    return 0 if _is_bookkeeping(feature) else 1 if _WHOLE.fullmatch(feature[1] or "") else 6


def _odd_ones_out(features: list[set[_Feature]]) -> Iterator[_Feature]:
    """Large odd numbers for options that are nearly always even: the likeliest slips."""
    uses = Counter(feature for each in features for feature in each)
    numbers: dict[str, list[str]] = {}
    for name, text in uses:
        if text and _LARGE.fullmatch(text) and not _is_bookkeeping((name, text)):
            numbers.setdefault(name, []).append(text)
    for name, texts in numbers.items():
        odd = [(name, text) for text in texts if int(text[-1]) % 2]
        if sum(map(uses.__getitem__, odd)) * 10 <= sum(uses[name, text] for text in texts):
            yield from odd


def _most_novel_first(groups: list[Group]) -> Iterator[Group]:
    features = [set(_features(group.commands[0])) for group in groups]
    weights = {feature: _weight(feature) for feature in set().union(*features)}
    weights |= dict.fromkeys(_odd_ones_out(features), SUSPECT_WEIGHT)

    def rank(at: int) -> tuple[int, int]:
        return -sum(map(weights.__getitem__, features[at])), at

    pending = sorted(map(rank, range(len(groups))))
    while pending:
        old, at = heapq.heappop(pending)
        if (now := rank(at))[0] == old:
            weights |= dict.fromkeys(features[at], 0)
            yield groups[at]
        else:
            heapq.heappush(pending, now)
