"""GitHub's workflow annotations and GitLab's code quality report."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings.finding import Finding
from shapecheck.reporting.identity import fingerprints
from shapecheck.reporting.records import json_array
from shapecheck.reporting.terminal import printable
from shapecheck.reporting.wording import (
    Lines,
    cell_prefix,
    joined,
    remarks,
    shown_path,
    shown_place,
)

_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_GITLAB_SEVERITIES = {"error": "major", "warning": "minor"}


def render_github(findings: Sequence[Finding]) -> str:
    return joined(map(_annotation, findings))


def _annotation(finding: Finding) -> str:
    properties: dict[str, object] = {
        "title": f"shapecheck ({finding.code} {finding.name})",
        "file": shown_path(finding.path),
    }
    if finding.cell is None:
        properties |= {"line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line:  # GitHub takes columns only within one line
            properties |= {"col": finding.column, "endColumn": finding.end_column}
    listed = ",".join(
        f"{key}={str(value).translate(_GITHUB_PROPERTY)}" for key, value in properties.items()
    )
    rows = [
        f"{shown_place(finding)}: {finding.code} {finding.message}",
        *(f"{shown_place(note)}: {note.message}" for note in finding.notes),
        *remarks(finding),
    ]
    message = "\n".join(map(printable, rows)).translate(_GITHUB_MESSAGE)
    return printable(f"::{finding.severity} {listed}::{message}")


def render_gitlab(findings: Sequence[Finding], lines: Lines) -> str:
    return json_array(
        {
            "check_name": finding.code,
            "description": f"{finding.code} {cell_prefix(finding)}{finding.message}",
            "severity": _GITLAB_SEVERITIES[finding.severity],
            "fingerprint": fingerprint,
            "location": {
                "path": shown_path(finding.path),
                "lines": {"begin": finding.line, "end": finding.end_line}
                if finding.cell is None
                else {"begin": 1, "end": 1},
            },
        }
        for finding, fingerprint in zip(findings, fingerprints(findings, lines), strict=True)
    )
