"""The `json` format."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from shapecheck.findings.finding import Finding, Note
from shapecheck.reporting.wording import shown_path

Record = dict[str, Any]


def json_array(records: Iterable[Record]) -> str:
    """One record on each line. The text is ASCII, so it holds no raw control character."""
    rows = ",\n".join(map(json.dumps, records))
    return f"[\n{rows}\n]\n" if rows else "[]\n"


def json_document(record: Record) -> str:
    return json.dumps(record, indent=2) + "\n"


def file_fields(path: str, cell: int | None) -> Record:
    return {"path": shown_path(path)} | ({} if cell is None else {"cell": cell})


def render_json(findings: Sequence[Finding]) -> str:
    return json_array(
        {
            **_place_fields(finding),
            "code": finding.code,
            "name": finding.name,
            "severity": finding.severity,
            "message": finding.message,
            "notes": [{**_place_fields(note), "message": note.message} for note in finding.notes],
            "details": finding.details,
            "help": finding.help,
            "fix": msgspec.to_builtins(finding.fix),
        }
        for finding in findings
    )


def _place_fields(place: Finding | Note) -> Record:
    return {
        **file_fields(place.path, place.cell),
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
    }
