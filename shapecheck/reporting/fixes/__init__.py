"""Turns the renamings that rules propose into fixes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from shapecheck.findings.finding import Finding
from shapecheck.project.files import Sources
from shapecheck.project.stack import on_deep_stack


def with_fixes(
    findings: Sequence[Finding], sources: Sources, files: Collection[str] = ()
) -> list[Finding]:
    """The same findings, with a fix on those that have one. `files` are those that were read."""
    if not any(finding.rename for finding in findings):
        return list(findings)
    from shapecheck.reporting.fixes.renaming import Renamer  # LibCST is slow to import

    def attach() -> list[Finding]:
        renamer = Renamer(sources, files)
        return [
            replace(finding, fix=renamer.fix(finding)) if finding.rename else finding
            for finding in findings
        ]

    return on_deep_stack(attach)
