"""The functions of the Python API."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from shapecheck.findings.finding import Finding
from shapecheck.project.checker import Checker, Report
from shapecheck.project.settings import Settings
from shapecheck.reporting.fixes import with_fixes

StrPath = str | os.PathLike[str]


def check_paths(paths: Iterable[StrPath], settings: Settings | None = None) -> list[Finding]:
    """Check files and folders, and return the findings in order.

    Without `settings`, each file has those of its nearest `[tool.shapecheck]`. Wrong settings or
    a missing path raise `SettingsError`; a file that cannot be checked gives a finding.
    """
    return _check_paths(Checker(settings), paths)


def check_paths_uncached(paths: Iterable[StrPath]) -> list[Finding]:
    return _check_paths(Checker(overrides={"cache": False, "baseline": None}), paths)


def check_source(
    source: str | bytes, path: StrPath = "<stdin>", settings: Settings | None = None
) -> list[Finding]:
    """Check `source` as if it were the content of `path`, which need not exist."""
    checker, name = Checker(settings), os.fspath(path)
    return _findings(checker.check([name], overlay={name: source}))


def unaccepted(report: Report) -> list[Finding]:
    """The findings that no baseline covers."""
    accepted: set[Finding] = set()
    for baseline, files in report.baselines.items():
        from shapecheck.reporting.baseline import new_findings

        own = [finding for finding in report.findings if finding.path in files]
        accepted |= set(own).difference(new_findings(Path(baseline), own, report.sources.lines))
    return [finding for finding in report.findings if finding not in accepted]


def _check_paths(checker: Checker, paths: Iterable[StrPath]) -> list[Finding]:
    every = [paths] if isinstance(paths, str | os.PathLike) else paths
    return _findings(checker.check(checker.discover(every)))


def _findings(report: Report) -> list[Finding]:
    return with_fixes(unaccepted(report), report.sources, report.consulted)
