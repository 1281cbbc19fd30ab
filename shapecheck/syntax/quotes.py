"""Where strings and comments lie, in linear time, in any version of Python and in broken code."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Closing quotes are optional, so that the search takes linear time on broken code too.
_STRING_OR_COMMENT = re.compile(
    r"#[^\n]*"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?",
    re.DOTALL,
)
_HAS_FIELDS = re.compile(r"""(?:(?<=\b[ft])|(?<=\b[ft]r)|(?<=\br[ft]))("{3}|'{3}|"|')""", re.I)
_IN_TEXT = re.compile(r"""\\[^{}]|[{}\n"']""")
_IN_FIELD = re.compile(r"""[][(){}:#"']""")

_TEXT, _FIELD, _BRACKETS, _FORMAT = range(4)


def strings_and_comments(text: str, position: int = 0) -> Iterator[tuple[int, int]]:
    """The start and end of each. An f-string is one, whatever its fields hold."""
    reads_fields = True
    while match := _STRING_OR_COMMENT.search(text, position):
        start, position = match.span()
        if reads_fields and "{" in match[0] and _HAS_FIELDS.match(text, start):
            end = _end_of_formatted(text, start)
            reads_fields = end is not None  # the code is broken, and trying again takes as long
            position = end or position
        yield start, position


def _end_of_formatted(text: str, position: int) -> int | None:
    """Since Python 3.12 a field may hold any quote, comment or line end."""
    inside = [(_FIELD, "")]  # each part that is open, with the quote of its string
    while True:
        part, quote = inside[-1]
        is_code = part in (_FIELD, _BRACKETS)
        if not (match := (_IN_FIELD if is_code else _IN_TEXT).search(text, position)):
            return None
        found, (start, position) = match[0], match.span()
        if is_code:
            if opening := _HAS_FIELDS.match(text, start):
                inside.append((_TEXT, opening[1]))
                position = opening.end()
            elif plain := _STRING_OR_COMMENT.match(text, start):
                position = plain.end()
            elif found in "([{":
                inside.append((_BRACKETS, quote))
            elif found != ":":
                inside.pop()
            elif part == _FIELD:
                inside[-1] = (_FORMAT, quote)
        elif part == _TEXT and text.startswith("{{", start):
            position += 1
        elif found == "{":
            inside.append((_FIELD, quote))
        elif part == _FORMAT and found == "}":
            inside.pop()
        elif text.startswith(quote, start):
            if part == _FORMAT:
                return None
            inside.pop()
            position = start + len(quote)
            if len(inside) == 1:
                return position
        elif found == "\n" and part == _TEXT and len(quote) == 1:
            return None
