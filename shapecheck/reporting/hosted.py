"""Checks one file on behalf of a host: flake8, mypy or an editor."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from shapecheck.findings.codes import INTERNAL_ERROR, UNREADABLE_FILE, Code
from shapecheck.findings.finding import Finding, NamedShapes
from shapecheck.project.checker import Checker, Shapes
from shapecheck.project.files import Sources
from shapecheck.project.settings import SettingsError
from shapecheck.reporting.baseline import new_findings
from shapecheck.syntax.text import Content


@dataclass(frozen=True)
class FileResult:
    sources: Sources
    findings: list[Finding] = field(default_factory=list)
    shapes: list[NamedShapes] = field(default_factory=list)
    consulted: dict[str, str] = field(default_factory=dict)  # path: digest
    missing: set[str] = field(default_factory=set)
    present: set[str] = field(default_factory=set)


def check_file(
    checker: Checker, path: str, overlay: Mapping[str, Content], shapes: Shapes = Shapes.NONE
) -> FileResult:
    """Applies `exclude` and the baseline. Any failure gives a finding, so that the host goes on."""
    try:
        if checker.excludes(path):
            return FileResult(Sources(overlay))
        report = checker.check([path], overlay=overlay, shapes=shapes)
        findings = report.findings
        for baseline in report.baselines:
            findings = new_findings(Path(baseline), findings, report.sources.lines)
    except SettingsError as error:
        return _not_checked(path, overlay, UNREADABLE_FILE, str(error))
    except Exception as error:
        if os.environ.get("SHAPECHECK_RAISE"):
            raise
        return _not_checked(path, overlay, INTERNAL_ERROR, f"{type(error).__name__}: {error}")
    return FileResult(
        report.sources, findings, report.shapes, report.consulted, report.missing, report.present
    )


def _not_checked(path: str, overlay: Mapping[str, Content], code: Code, cause: str) -> FileResult:
    finding = Finding(
        path=path,
        line=1,
        column=1,
        end_line=1,
        end_column=1,
        code=code.number,
        name=code.name,
        severity="error",
        message=f"not checked: {cause}",
    )
    return FileResult(Sources(overlay), [finding])
