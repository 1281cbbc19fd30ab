"""A notebook's cells as plain Python, with each statement on the line where it was written."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from shapecheck.syntax import magics
from shapecheck.syntax.native import parse_natively
from shapecheck.syntax.quotes import strings_and_comments
from shapecheck.syntax.text import bare_code

_UNKNOWN = "get_ipython()"
_FORGET_DATA = "exec(input())"  # code that is not known may rebind every global that holds data
_ESCAPES = ("!", "?", "/", ",", ";")
_STATEMENT_WORDS = ("match", "case", "type", "lazy", "print", "exec")  # the last two in Python 2
_MOST_TIMERS = 3
_MOST_EQUALS_SIGNS = 20

_FIRST_PROMPT = re.compile(r"^[ \t]*+(?:>>>|In \[\d+\]: )", re.MULTILINE)
_PROMPT = re.compile(r"[ \t]*+(?:>>>[ \t]?|In \[\d+\]: |\.{3,}: ?|\.\.\.(?:[ \t]|$))|")
_CELL_MAGIC = re.compile(r"\s*+%%(\w++|!)(?!\?)(.*)")
_MAGIC = re.compile(r"%*+(\w*+)\s*+(.*)")
_OPTIONS = re.compile(r"(?:-[qr]*+[DlsT]\s*+\S++\s++|-[qr]++\s++|--[\w-]++\s++)*+")
_AUTOMAGIC = re.compile(r"(\w++)\s++(?![=(,]|[-+*/%@&|^:<>]++=)\S")
_TWO_WORDS = re.compile(r"\w++\s++(?!(?:if|in|is|not|and|or)\b)\w")
_ASSIGNED = re.compile(r"=\s*+(?=!|%\w)")
_HELP = re.compile(r"[\w*\]]\?\??\s*+$")
_COMPOUND = re.compile(r"(?:for|while|if|with|def|class|async)\b")
_DEFINITION = re.compile(r"^(?:async def|def|class) ++(\w++)", re.MULTILINE)
_TARGETS = re.compile(r"^[ \t]*+[(\[]?([\w, ]++)[)\]]? *+(?::[^=\n]*+)?=(?!=)", re.MULTILINE)


class Python(NamedTuple):
    code: str
    margin: int  # the columns that were taken off the start of each line
    shifts: dict[int, int]  # by line number, where more or fewer were


class Kernel:
    """Reads one notebook's cells in order."""

    def __init__(self) -> None:
        self._defined: list[str] = []
        self._has_own_magics = False

    def python_of(self, cell: str) -> Python:
        written = cell.split("\n")
        lines = written
        if _FIRST_PROMPT.search(bare_code(cell)):
            lines = [_PROMPT.sub("", line, count=1) for line in lines]
        heads: list[str] = []
        indent = ""
        for line in lines:
            if magic := _CELL_MAGIC.match(line):
                heads.append(self._for_cell_magic(magic[1], magic[2]))
                if magic[1] not in magics.RUN_THEIR_CELL:
                    return Python("\n".join(heads), 0, {})
            elif line.lstrip()[:1] in ("", "#"):
                heads.append(line)
            else:
                indent = _indent(line)
                break
        first = len(heads)
        body = [line.removeprefix(indent) for line in lines[first:]]
        cuts = [len(old) - len(new) for old, new in zip(written[first:], body, strict=True)]
        margin = cuts[0] if cuts else 0
        self._replace_magics(body, cuts)
        code = "\n".join([*heads, *body])
        self._defined += _DEFINITION.findall(bare_code(code))
        shifts = {n: cut - margin for n, cut in enumerate(cuts, first + 1) if cut != margin}
        return Python(code, margin, shifts)

    def _for_cell_magic(self, magic: str, arguments: str) -> str:
        if magic not in magics.RUN_THEIR_CELL:
            return _FORGET_DATA if magics.may_bind(magic, arguments) else ""
        if magic == "capture":
            return _made_unknown(arguments.split()) or "pass"
        return _FORGET_DATA if "=" in arguments else "pass"

    def _replace_magics(self, lines: list[str], cuts: list[int]) -> None:
        """A magic can only start a statement, and its text follows none of Python's rules."""
        text = "\n".join(lines)
        pieces, past_all = strings_and_comments(text), (len(text) + 1,) * 2
        piece = next(pieces, past_all)
        end, depth, continued, in_magic = -1, 0, False, False
        timed_depth = 0
        for index, line in enumerate(lines):
            start, end = end + 1, end + 1 + len(line)
            if in_magic or (depth <= 0 and not continued):
                indent, depth = _indent(line), 0
                statement, cut = self._without_timers(line[len(indent) :])
                stand_in = "" if in_magic else self._stand_in(statement)
                if stand_in is None:
                    if cut and not _COMPOUND.match(statement):
                        statement, cut = "pass;".ljust(cut) + statement, 0
                    lines[index], cuts[index] = indent + statement, cuts[index] + cut
                else:
                    lines[index] = stand_in and indent + stand_in
                    # Before version 7, IPython let the code of `%timeit` go on within brackets.
                    if timed_depth > 0 or (not in_magic and statement.startswith("%timeit ")):
                        timed_depth = max(timed_depth + _depth(bare_code(line)), 0)
                    in_magic = line.endswith("\\") or timed_depth > 0
                    if piece[0] < end:
                        pieces = strings_and_comments(text, end)
                        piece = next(pieces, past_all)
                    continue
            while piece[0] < end and start < end:
                depth += _depth(text[start : piece[0]])
                start = min(piece[1], end)
                if piece[1] <= end:
                    piece = next(pieces, past_all)
            depth += _depth(text[start:end])
            continued = piece[0] < end or text[start:end].endswith("\\")

    def _without_timers(self, line: str) -> tuple[str, int]:
        """The statement that `%time` and its like run, and how far along the line it starts."""
        rest = line
        for _ in range(_MOST_TIMERS):
            magic, arguments = self._magic(rest) or ("", "")
            statement = _OPTIONS.sub("", arguments, count=1)
            if magic not in magics.RUN_THEIR_LINE or statement[:1] in ("", "-", "#", "?"):
                break
            rest = statement
        return rest, len(line) - len(rest)

    def _magic(self, line: str) -> tuple[str, str] | None:
        """The name and the arguments, if the line calls a magic with its `%` or without."""
        match = _MAGIC.match(line) if line.startswith("%") or self._is_automagic(line) else None
        return (match[1], match[2]) if match else None

    def _is_automagic(self, line: str) -> bool:
        match = _AUTOMAGIC.match(line)
        if not match or keyword.iskeyword(match[1]) or match[1] in _STATEMENT_WORDS:
            return False
        if match[1] not in magics.KNOWN and not self._has_own_magics:
            return False
        code = bare_code(line)
        if _depth(code) > 0 or code.endswith("\\"):  # Python may go on below
            return bool(_TWO_WORDS.match(line))
        return isinstance(parse_natively(line), SyntaxError)

    def _stand_in(self, line: str) -> str | None:
        """What takes the place of a line that is no Python."""
        if line.startswith(_ESCAPES) or ("?" in line and _HELP.search(bare_code(line))):
            return "pass"
        if call := self._magic(line):
            return self._effects(*call) or "pass"
        for match in islice(_ASSIGNED.finditer(line), _MOST_EQUALS_SIGNS):
            target, value = line[: match.end()], line[match.end() :]
            code = bare_code(f"{target}!")
            if code.endswith("!") and _depth(code) == 0:
                effects = self._effects(*call) if (call := self._magic(value)) else ""
                return f"{target}{_UNKNOWN}; {effects}".removesuffix("; ")
        return None

    def _effects(self, magic: str, arguments: str) -> str:
        self._has_own_magics |= magic in ("load_ext", "reload_ext", "alias", "rehashx")
        if magic in magics.RUN_OTHER_CODE and self._defined:
            defined, self._defined = self._defined, []
            return f"{_FORGET_DATA}; {_made_unknown(defined)}"
        is_bare_timer = magic in magics.RUN_THEIR_LINE and "=" not in arguments
        return _FORGET_DATA if magics.may_bind(magic, arguments) and not is_bare_timer else ""


def for_broken_cell(code: str) -> str:
    """A cell that does not parse was meant to bind names, whose earlier values say nothing."""
    code = bare_code(code)
    targets = " ".join(_TARGETS.findall(code)).replace(",", " ").split()
    return _made_unknown([*targets, *_DEFINITION.findall(code)])


def _made_unknown(words: Iterable[str]) -> str:
    names = sorted({word for word in words if word.isidentifier() and not keyword.iskeyword(word)})
    return "; ".join(f"{name} = {_UNKNOWN}" for name in names)


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
