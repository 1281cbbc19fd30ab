"""The baseline file: the findings that a project has accepted for now."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

import msgspec

from shapecheck.findings.finding import Finding, Spot
from shapecheck.project.settings import SettingsError
from shapecheck.reporting.identity import marked_text, place_of, unformatted
from shapecheck.reporting.records import json_document
from shapecheck.reporting.replace import replace_file
from shapecheck.reporting.wording import Lines

VERSION = 1


class BaselineError(SettingsError):
    pass


class Entry(msgspec.Struct, frozen=True, order=True):
    path: str  # from the baseline's own folder, with forward slashes
    code: str
    source: str
    count: Annotated[int, msgspec.Meta(ge=1)] = 1


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Baseline(_Header):
    findings: list[Entry]


_Key = tuple[str, str, str]


class Ledger:
    """A baseline's entries, and the places in today's code that each has been spent on.

    Where a finding lies depends on which files are checked, so an entry for any place on a
    failure's call chain covers that failure.
    """

    def __init__(self, file: Path, entries: Iterable[Entry], lines: Lines) -> None:
        self._folder = file.parent.resolve()
        self._lines = cache(lines)
        self.name_of = cache(self._name_of)
        self._entries: dict[_Key, Entry] = {}
        self._spent: defaultdict[_Key, set[Spot]] = defaultdict(set)
        for entry in entries:
            self._add(entry)

    @property
    def entries(self) -> list[Entry]:
        return [*self._entries.values()]

    def used(self, entry: Entry) -> int:
        return len(self._spent[_key(entry)])

    def uncovered(self, findings: Sequence[Finding], by_calls: bool = True) -> list[Finding]:
        """With `by_calls`, an entry that is left over for a call covers one failure beneath it."""

        def is_covered(finding: Finding, by_calls: bool) -> bool:
            covered = [
                any(self._spend(finding.code, place, place) for place in reversed(inner))
                or (by_calls and any(self._spend(finding.code, at, inner[-1]) for at in calls))
                for calls, inner in _chains(finding)
            ]
            return all(covered)

        new = [finding for finding in findings if not is_covered(finding, False)]
        return [finding for finding in new if not (by_calls and is_covered(finding, True))]

    def accept(self, finding: Finding, files: Collection[str]) -> None:
        """Record each failure where a check of all these files puts it."""
        for _, inner in _chains(finding):
            if not any(self._spend(finding.code, place, place) for place in reversed(inner)):
                place = next(place for place in reversed(inner) if place[0] in files)
                self._add(self._entry(finding.code, place))
                self._spend(finding.code, place, place)

    def _spend(self, code: str, place: Spot, on: Spot) -> bool:
        key = _key(self._entry(code, place))
        if key in self._entries and len(self._spent[key]) < self._entries[key].count:
            self._spent[key].add(on)
        return on in self._spent[key]

    def _add(self, entry: Entry) -> None:
        if earlier := self._entries.get(_key(entry)):
            entry = msgspec.structs.replace(earlier, count=earlier.count + entry.count)
        self._entries[_key(entry)] = entry

    def _entry(self, code: str, place: Spot) -> Entry:
        return Entry(self.name_of(place[0]), code, marked_text(place, self._lines))

    def _name_of(self, path: str) -> str:
        """Linked folders are resolved, so that all ways to spell the project give one name."""
        resolved = Path(path).parent.resolve() / Path(path).name
        with suppress(ValueError):  # on Windows, no relative path leads to another drive
            resolved = Path(os.path.relpath(resolved, self._folder))
        return resolved.as_posix()


def _key(entry: Entry) -> _Key:
    """macOS may list a name with its accents apart from their letters."""
    return normalize("NFC", entry.path), entry.code, unformatted(entry.source)


def _chains(finding: Finding) -> Iterator[tuple[Sequence[Spot], Sequence[Spot]]]:
    """For each failure, the calls that lead to the finding, and the places from it inwards."""
    own = place_of(finding)
    for route in finding.routes or [()]:
        at = max((index for index, place in enumerate(route) if place == own), default=None)
        yield (route, [own]) if at is None else (route[:at], route[at:])


def new_findings(file: Path, findings: Sequence[Finding], lines: Lines) -> list[Finding]:
    """The findings that the baseline does not cover."""
    return Ledger(file, read_entries(file), lines).uncovered(findings)


def write_entries(file: Path, entries: Iterable[Entry]) -> None:
    baseline = _Baseline(VERSION, sorted(entries))
    try:
        replace_file(file, json_document(msgspec.to_builtins(baseline)).encode())
    except OSError as error:
        raise BaselineError(f"cannot write the baseline {file}: {error.strerror}") from error


def read_entries(file: Path) -> list[Entry]:
    try:
        document = json.loads(file.read_bytes())
        version = msgspec.convert(document, _Header).version
        if version <= VERSION:
            return msgspec.convert(document, _Baseline).findings
    except FileNotFoundError as error:
        raise BaselineError(
            f"the baseline {file} does not exist: create it with --update-baseline"
        ) from error
    except OSError as error:
        raise BaselineError(f"cannot read the baseline {file}: {error.strerror}") from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise BaselineError(f"{file} is not a shapecheck baseline: {error}") from error
    raise BaselineError(
        f"the baseline {file} has format version {version}, and this release reads up to "
        f"version {VERSION}: upgrade shapecheck"
    )
