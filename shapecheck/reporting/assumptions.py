"""The table of assumptions in `docs/findings.md`.

Run `python -m shapecheck.reporting.assumptions docs/findings.md` after adding one.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from shapecheck.certainty.assumptions import ASSUMPTIONS, HINTS
from shapecheck.reporting.wording import joined

_HEADER = "| Name | Gives | It is assumed that |\n|---|---|---|\n"


def with_current_table(page: str) -> str:
    rows = joined(
        f"| `{each.name}` | {'shapes only' if each in HINTS else 'a warning'} | {each.text} |"
        for each in sorted(ASSUMPTIONS.values(), key=HINTS.__contains__)
    )
    return re.sub(rf"(?<={re.escape(_HEADER)})(\|.*\n)*", lambda _: rows, page)


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(with_current_table(file.read_text(encoding="utf-8")), encoding="utf-8")
