"""Text that is safe on a terminal, and its colours."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from typing import TextIO

BOLD = "1"
RED = "1;31"
GREEN = "32"
YELLOW = "1;33"
BLUE = "1;34"
CYAN = "36"

_WINDOWS_TERMINALS = ("WT_SESSION", "TERM_PROGRAM", "TERM", "ANSICON")


def printable(text: str) -> str:
    """The text with every control or invisible character written as its escape sequence."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def patch_name(name: bytes) -> bytes:
    """A file's name in the header of a patch, as `git apply` and `patch` read it."""
    if re.search(rb'[\0-\x1f\x7f"\\]', name):
        return b'"%s"' % re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], name)
    return name + b"\t" if b" " in name else name  # the tab says where the name ends


def shown_source(text: str) -> str:
    return printable(text.replace("\t", "    "))


def width(text: str) -> int:
    """How many terminal columns printable text fills."""
    return len(text) if text.isascii() else sum(map(_char_width, text))


def _char_width(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def wants_color(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    if sys.platform == "win32" and not any(map(os.environ.get, _WINDOWS_TERMINALS)):
        return False  # the old console would print the escapes
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if color and text else text
