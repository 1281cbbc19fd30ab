"""Source as text: decoding it, and telling code from strings and comments without parsing."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.findings.codes import UNREADABLE_FILE
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.quotes import strings_and_comments

Content = str | bytes  # a file's bytes, or text that an editor or a host tool has decoded


def decode(content: Content) -> str:
    """The text as Python reads it: with no byte order mark, and with every line end as a \\n."""
    if isinstance(content, bytes):
        from importlib.util import decode_source

        try:
            return decode_source(content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            byte = error.object[error.start]
            message = f"cannot decode byte 0x{byte:02x} as {error.encoding}: save the file as UTF-8"
            raise SourceError(UNREADABLE_FILE, message, line) from error
        except (SyntaxError, LookupError, ValueError) as error:
            message = f"cannot decode the file ({error}): save it as UTF-8"
            raise SourceError(UNREADABLE_FILE, message) from error
    return content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def bare_code(text: str) -> str:
    """The same lines without comments, and with each string reduced to one quote.

    A line end inside a string becomes a continued line.
    """
    parts, done = [], 0
    for start, end in strings_and_comments(text):
        parts.append(text[done:start])
        if text[start] != "#":
            parts.append('"' + "\\\n" * text.count("\n", start, end))
        done = end
    return "".join([*parts, text[done:]])


def comments(text: str) -> Iterator[tuple[int, int, str]]:
    """Each comment with its line and column."""
    line, counted = 1, 0
    for start, end in strings_and_comments(text):
        if text[start] == "#":
            line += text.count("\n", counted, start)
            counted = start
            yield line, start - text.rfind("\n", 0, start), text[start:end]
