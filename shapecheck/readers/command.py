"""A command line that starts a Python script, as plain data."""

from __future__ import annotations

from msgspec import Struct

from shapecheck.findings.analysis import Place


class Word(Struct, frozen=True):
    text: str | None  # None where only running the shell would tell
    place: Place | None = None


class Command(Struct, frozen=True):
    text: str  # as a finding quotes it
    folder: str  # the working directory
    arguments: tuple[Word, ...] = ()  # as `sys.argv[1:]`
    environment: tuple[tuple[str, Word], ...] = ()
    place: Place | None = None
