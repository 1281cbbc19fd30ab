"""What each code means, with a failing example and its mended twin.

The text lies in the Markdown files beside this one, a section for each code. Of a section's Python
blocks, the last two are the failing example and its twin.
"""

from __future__ import annotations

from importlib.resources import files

from shapecheck.findings.codes import Code

FAMILIES = {
    "0": ("files", "The file itself"),
    "1": ("products", "Products"),
    "2": ("views", "Views, axes and ranks"),
    "3": ("indexing", "Scatter, gather and indexing"),
    "4": ("broadcasting", "Broadcasting and joining"),
    "5": ("layers", "Layers and losses"),
    "6": ("dtypes", "Dtypes, devices and gradients"),
    "7": ("patterns", "Patterns and annotations"),
    "8": ("arguments", "Other arguments"),
    "9": ("silent", "Code that runs but computes the wrong thing"),
}


def family_of(code: Code) -> tuple[str, str]:
    """The name of the file that explains the code, and that family's title."""
    return FAMILIES[code.number[3]]


def explanation(code: Code) -> str:
    """The code's section, as Markdown without its heading."""
    text = files(__name__).joinpath(f"{family_of(code)[0]}.md").read_text(encoding="utf-8")
    section = f"\n{text}".split(f"\n## {code.number}\n")[1]
    return section.split("\n## ")[0].strip() + "\n"
