"""What makes a finding the same one after its file has been edited: not its line, but its text."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from shapecheck.findings.finding import Finding, Span, Spot
from shapecheck.reporting.wording import Lines, shown_path


def place_of(finding: Finding) -> Spot:
    span = Span(finding.cell, finding.line, finding.column, finding.end_line, finding.end_column)
    return finding.path, span


def marked_text(place: Spot, lines: Lines) -> str:
    """The source at a place, on one line."""
    path, span = place
    rows = list(lines(path, span.cell)[span.line - 1 : span.end_line])
    if rows:
        rows[-1] = rows[-1][: span.end_column - 1]
        rows[0] = rows[0][span.column - 1 :]
    return " ".join(" ".join(rows).split())


def unformatted(text: str) -> str:
    """The text without what a formatter changes: spaces, trailing commas and the kind of quote."""
    return re.sub(r",(?=[)\]}])", "", "".join(text.split())).replace("'", '"')


def fingerprints(findings: Sequence[Finding], lines: Lines) -> Iterator[str]:
    """A distinct, lasting name for each finding."""
    seen: Counter[tuple[str, str, str]] = Counter()
    read_once = cache(lines)
    for finding in findings:
        text = marked_text(place_of(finding), read_once)
        key = (shown_path(finding.path), finding.code, unformatted(text))
        seen[key] += 1
        yield hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()
