"""The Static Analysis Results Interchange Format, version 2.1.0."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from shapecheck.findings.codes import CODES
from shapecheck.findings.explanations import explanation
from shapecheck.findings.finding import Edit, Finding, Fix, Note
from shapecheck.reporting.identity import fingerprints
from shapecheck.reporting.records import Record, json_document
from shapecheck.reporting.wording import Lines, cell_prefix, joined, remarks, shown_path

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_ROOT = "SRCROOT"


def render_sarif(findings: Sequence[Finding], lines: Lines) -> str:
    numbers = sorted({finding.code for finding in findings})
    driver = {
        "name": "shapecheck",
        "version": version("torch-shapecheck"),
        "rules": [_rule(number) for number in numbers],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "results": [
            _result(finding, numbers.index(finding.code), fingerprint)
            for finding, fingerprint in zip(findings, fingerprints(findings, lines), strict=True)
        ],
    }
    return json_document({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(number: str) -> Record:
    code = CODES[number]
    return {
        "id": number,
        "name": code.name,
        "shortDescription": {"text": code.summary},
        "fullDescription": {"text": code.summary},
        "help": {"text": explanation(code), "markdown": explanation(code)},
    }


def _result(finding: Finding, rule_index: int, fingerprint: str) -> Record:
    text = joined([cell_prefix(finding) + finding.message, *remarks(finding)])
    result = {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(text.removesuffix("\n")),
        "locations": [_location(finding)],
        "relatedLocations": [
            {"id": index, **_location(note), "message": _message(cell_prefix(note) + note.message)}
            for index, note in enumerate(finding.notes, 1)
        ],
        "partialFingerprints": {"shapecheck/v1": fingerprint},
    }
    if finding.fix and finding.fix.safe and finding.cell is None:
        result["fixes"] = [_fix(finding.path, finding.fix)]
    return result


def _message(text: str) -> Record:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(place: Finding | Note) -> Record:
    region = _region(place) if place.cell is None else {"startLine": 1}
    return {"physicalLocation": {"artifactLocation": _artifact(place.path), "region": region}}


def _artifact(path: str) -> Record:
    shown = shown_path(path)
    if Path(shown).is_absolute():
        return {"uri": Path(shown).as_uri()}
    return {"uri": quote(os.fsencode(shown)), "uriBaseId": _ROOT}


def _region(place: Finding | Note | Edit) -> Record:
    return {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }


def _fix(path: str, fix: Fix) -> Record:
    replacements = [
        {"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}}
        for edit in fix.edits
    ]
    return {
        "description": _message(fix.message),
        "artifactChanges": [{"artifactLocation": _artifact(path), "replacements": replacements}],
    }
