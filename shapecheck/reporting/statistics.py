"""Findings by code, and how much of the code was understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from shapecheck.findings.analysis import Statistics
from shapecheck.findings.finding import Finding
from shapecheck.reporting.terminal import printable
from shapecheck.reporting.wording import joined

_MOST_CALLS = 10


def render_statistics(findings: Sequence[Finding], statistics: Statistics) -> str:
    by_code = Counter(f"{finding.code} {finding.name}" for finding in findings)
    total = statistics.checked + statistics.unknown
    share = f" ({100 * statistics.checked // total}%)" if total else ""
    operations = [
        (f"checked{share}", statistics.checked),
        ("with operands of unknown shape", statistics.unknown),
    ]
    cut_short = [("entry points", statistics.out_of_budget)] if statistics.out_of_budget else []
    tables = {
        "Findings": _commonest_first(by_code),
        "Tensor operations": operations,
        "Unknown operands, by first cause": _commonest_first(statistics.causes),
        "Unknown calls, by tensors lost": _commonest_first(statistics.unknown_calls)[:_MOST_CALLS],
        "Cut short by the step budget": cut_short,
    }
    return "\n".join(
        joined([title, *(f"{count:>9,}  {printable(label)}" for label, count in rows)])
        for title, rows in tables.items()
        if rows
    )


def _commonest_first(counts: dict[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
