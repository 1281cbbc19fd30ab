"""A text file's text."""

from __future__ import annotations

from typing import BinaryIO

from shapecheck.readers.errors import ReadError

MAX_TEXT_BYTES = 4_000_000


def read_text(stream: BinaryIO, encoding: str = "utf-8-sig") -> str:
    """With line ends as Python's `open` gives them."""
    data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise ReadError(f"is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ReadError(f"is not {encoding.removesuffix('-sig')} text", line) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
