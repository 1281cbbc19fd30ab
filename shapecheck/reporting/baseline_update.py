"""Renews a baseline: adds what is found, and drops only what was looked for again in vain."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from shapecheck.findings.codes import CODES
from shapecheck.findings.finding import Finding
from shapecheck.project.checker import Report
from shapecheck.project.selection import is_about_file
from shapecheck.reporting.baseline import Entry, Ledger, read_entries, write_entries


class Update(NamedTuple):
    accepted: int
    unchecked: list[Finding]  # they say that a file was not checked, which is never accepted
    obstacles: list[str]  # the files whose faults kept entries from being dropped


def update_baseline(
    file: Path,
    report: Report,
    reports: Callable[[str, str], bool],
    check_project: Callable[[], Report],
) -> Update:
    """The reports must have been made `singly`. `reports` says if a code is selected for a file.

    Any file may be the cause of a finding in another, so an entry goes only when a check of the
    whole project does not need it.
    """
    own = report.baselines[str(file)]
    ledger = Ledger(file, read_entries(file) if file.exists() else [], report.sources.lines)
    for finding in _in_any_front_end(report, own):
        if not is_about_file(finding.code):
            ledger.accept(finding, own)
    paths = {ledger.name_of(path): path for path in own}

    obstacles: list[str] = []

    @cache
    def unchecked_in_project() -> set[str]:
        whole = check_project()
        everywhere = _in_any_front_end(whole, whole.baselines.get(str(file), own))
        new = ledger.uncovered(everywhere, by_calls=False)
        obstacles.extend(sorted({each.path for each in new if is_about_file(each.code)}))
        return whole.unchecked

    def was_looked_for(entry: Entry) -> bool:
        name = ledger.name_of(str(file.parent / entry.path))
        if name not in paths or entry.code not in CODES or not reports(entry.code, paths[name]):
            return False
        was_read = paths[name] not in unchecked_in_project()
        return (was_read or is_about_file(entry.code)) and not obstacles

    existing = [entry for entry in ledger.entries if os.path.lexists(file.parent / entry.path)]
    renewed = {e for e in existing if ledger.used(e) < e.count and was_looked_for(e)}
    entries = [replace(e, count=ledger.used(e)) if e in renewed else e for e in existing]
    write_entries(file, [entry for entry in entries if entry.count])
    mine = [finding for finding in report.findings if finding.path in own]
    unchecked = ledger.uncovered([finding for finding in mine if is_about_file(finding.code)])
    return Update(len(mine) - len(unchecked), unchecked, obstacles)


def _in_any_front_end(report: Report, files: Collection[str]) -> list[Finding]:
    """flake8 and the editor check a file alone, and may then see what the whole run withdraws."""
    return [finding for finding in (*report.findings, *report.alone) if finding.path in files]
