"""Which codes are reported."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from shapecheck.findings import codes
from shapecheck.findings.codes import CODES, Code

# Without these a file that was not checked would pass for clean, so only `ignore` drops them.
_ALWAYS_SELECTED = (
    codes.SYNTAX_ERROR,
    codes.UNREADABLE_FILE,
    codes.OVER_LIMIT,
    codes.INTERNAL_ERROR,
)
_EXACT = len("SHP000")


def is_about_file(number: str) -> bool:
    """Whether the code says that a file was not checked."""
    return CODES[number] in _ALWAYS_SELECTED


@cache
def matching(selector: str) -> tuple[Code, ...]:
    """The codes that a number, the start of one, a name or "ALL" stands for."""
    prefix = selector.upper()
    return tuple(
        code
        for code in CODES.values()
        if selector in (code.name, "ALL") or (len(prefix) >= 3 and code.number.startswith(prefix))
    )


def is_selected(code: Code, select: tuple[str, ...], ignore: tuple[str, ...]) -> bool:
    """The most specific selector decides, and `ignore` wins a tie."""
    wanted = _specificity(code, select)
    if not code.on_by_default and wanted < _EXACT and "ALL" not in select:
        return False
    if is_about_file(code.number):
        wanted = max(wanted, 0)
    return wanted > _specificity(code, ignore)


def _specificity(code: Code, selectors: Iterable[str]) -> int:
    lengths = (
        0 if selector == "ALL" else _EXACT if selector == code.name else len(selector)
        for selector in selectors
        if code in matching(selector)
    )
    return max(lengths, default=-1)
