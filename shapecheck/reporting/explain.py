"""A code's explanation for the terminal, and the page of all codes.

`python -m shapecheck.reporting.explain > docs/codes.md` writes that page.
"""

from __future__ import annotations

from itertools import groupby

from shapecheck.findings.codes import CODES, Code
from shapecheck.findings.explanations import explanation, family_of
from shapecheck.reporting.terminal import BOLD, CYAN, paint
from shapecheck.reporting.wording import joined

_INTRODUCTION = """\
<!-- Generated from shapecheck/findings/explanations/ by
     python -m shapecheck.reporting.explain > docs/codes.md -->

# Codes

An **error** means that the line raises, either in a calling context found in the code or in every
context. A **warning** means that it raises unless the caller does something unusual, or that it
runs and almost surely computes the wrong thing. Wherever a code is asked for, its number or its
name will do. `shapecheck --explain CODE` prints one section of this page.

| Code | Name | Meaning |
|---|---|---|"""


def render_explanation(code: Code, color: bool) -> str:
    rows = [paint(f"{code.number} {code.name}", BOLD, color), ""]
    in_block = False
    for line in _body(code).splitlines():
        if line.startswith("```"):
            in_block = not in_block
        else:
            rows.append(paint(f"    {line}".rstrip(), CYAN, color) if in_block else line)
    return joined(rows)


def render_codes_page() -> str:
    codes = sorted(CODES.values(), key=lambda code: code.number)
    rows = [_INTRODUCTION]
    for code in codes:
        link = f"[{code.number}](#{code.number.lower()}-{code.name})"
        default = "" if code.on_by_default else " Off by default."
        rows.append(f"| {link} | `{code.name}` | {code.summary}{default} |")
    for (_, title), members in groupby(codes, family_of):
        rows += ["", f"## {title}"]
        for code in members:
            rows += ["", f"### {code.number} {code.name}", "", _body(code).rstrip()]
    return joined(rows)


def _body(code: Code) -> str:
    opt_in = f"\nOff by default: turn it on with `--extend-select {code.number}`."
    return f"{code.summary}{'' if code.on_by_default else opt_in}\n\n{explanation(code)}"


if __name__ == "__main__":
    print(render_codes_page(), end="")
