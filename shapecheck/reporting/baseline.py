"""The baseline file: the findings that a project has accepted for now."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from shapecheck.findings.codes import INTERNAL_ERROR
from shapecheck.findings.finding import Finding
from shapecheck.project.settings import SettingsError
from shapecheck.reporting.identity import marked_texts, unformatted
from shapecheck.reporting.records import json_document
from shapecheck.reporting.replace import replace_file
from shapecheck.reporting.wording import Lines

VERSION = 1


class BaselineError(SettingsError):
    pass


class _Entry(msgspec.Struct, frozen=True, order=True):
    path: str  # from the baseline's own folder, with forward slashes
    code: str
    source: str
    count: Annotated[int, msgspec.Meta(ge=1)] = 1

    @property
    def key(self) -> tuple[str, str, str]:
        return self.path, self.code, unformatted(self.source)


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Baseline(_Header):
    findings: list[_Entry]


def new_findings(file: Path, findings: Sequence[Finding], lines: Lines) -> list[Finding]:
    """The findings that the baseline does not cover."""
    allowed: Counter[tuple[str, str, str]] = Counter()
    for entry in _read(file):
        allowed[entry.key] += entry.count
    new = []
    for finding, entry in zip(findings, _entries(file, findings, lines), strict=True):
        allowed[entry.key] -= 1
        if allowed[entry.key] < 0:
            new.append(finding)
    return new


def write_baseline(
    file: Path, findings: Sequence[Finding], lines: Lines, checked: Collection[str]
) -> None:
    """Record the findings, and keep what is recorded for existing files that were not checked."""
    renewed = {_relative(file, path) for path in checked}
    kept = [
        entry
        for entry in (_read(file) if file.exists() else ())
        if entry.path not in renewed and os.path.lexists(file.parent / entry.path)
    ]
    findings = [finding for finding in findings if finding.code != INTERNAL_ERROR.number]
    baseline = _Baseline(VERSION, sorted([*kept, *_merged(_entries(file, findings, lines))]))
    try:
        replace_file(file, json_document(msgspec.to_builtins(baseline)).encode())
    except OSError as error:
        raise BaselineError(f"cannot write the baseline {file}: {error.strerror}") from error


def _read(file: Path) -> list[_Entry]:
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


def _entries(file: Path, findings: Sequence[Finding], lines: Lines) -> Iterator[_Entry]:
    for finding, text in zip(findings, marked_texts(findings, lines), strict=True):
        yield _Entry(_relative(file, finding.path), finding.code, text)


def _merged(entries: Iterable[_Entry]) -> list[_Entry]:
    return [
        msgspec.structs.replace(entry, count=count) for entry, count in Counter(entries).items()
    ]


def _relative(file: Path, path: str) -> str:
    """Linked folders are resolved, so that every way to spell the project gives the same name."""
    resolved = Path(path).parent.resolve() / Path(path).name
    return Path(os.path.relpath(resolved, file.parent.resolve())).as_posix()
