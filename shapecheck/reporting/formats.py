"""Chooses the output format for a list of findings."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings.finding import Finding
from shapecheck.reporting.records import render_json
from shapecheck.reporting.text import render_concise, render_full
from shapecheck.reporting.wording import Lines

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab")


def render_findings(findings: Sequence[Finding], format: str, lines: Lines, color: bool) -> str:
    match format:
        case "full":
            return render_full(findings, lines, color)
        case "concise":
            return render_concise(findings, color)
        case "json":
            return render_json(findings)
        case "sarif":
            from shapecheck.reporting.sarif import render_sarif

            return render_sarif(findings, lines)
        case "github":
            from shapecheck.reporting.forges import render_github

            return render_github(findings)
        case "gitlab":
            from shapecheck.reporting.forges import render_gitlab

            return render_gitlab(findings, lines)
    raise ValueError(f"unknown format {format!r}")
