"""What the files of a Hugging Face tokenizer say about its vocabulary."""

from __future__ import annotations

import json
from typing import Any, BinaryIO

from shapecheck.readers.errors import ReadError

MAX_BYTES = 40_000_000


def _text(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ReadError(f"is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return data.decode()
    except ValueError as error:
        raise ReadError("is not UTF-8") from error


def read_table(stream: BinaryIO) -> dict[str, Any]:
    try:
        table = json.loads(_text(stream))
    except (ValueError, RecursionError) as error:
        raise ReadError("is not valid JSON") from error
    if not isinstance(table, dict):
        raise ReadError("is not a JSON object")
    return table


def read_lines(stream: BinaryIO) -> dict[str, Any]:
    """A `vocab.txt`, as a table from tokens to ids."""
    lines = _text(stream).replace("\r\n", "\n").removesuffix("\n").split("\n")
    return {token: number for number, token in enumerate(lines)}


def read_tokenizer(stream: BinaryIO) -> dict[str, Any]:
    """A `tokenizer.json`, as a table from tokens to ids."""
    table = read_table(stream)
    try:
        vocabulary = table["model"]["vocab"]
        if isinstance(vocabulary, list):
            vocabulary = {entry[0]: number for number, entry in enumerate(vocabulary)}
        return {**vocabulary, **{t["content"]: t["id"] for t in table.get("added_tokens", ())}}
    except (LookupError, TypeError) as error:
        raise ReadError("holds no vocabulary") from error
