"""A command line that starts a Python script, as plain data."""

from __future__ import annotations

from msgspec import Struct

from shapecheck.findings.analysis import Place


class Word(Struct, frozen=True):
    text: str | None  # None where only running the shell would tell
    place: Place | None = None
    start: str = ""  # what an unknown word is known to begin with, such as `--lr=`
    is_spread: bool = False  # an unknown word stands for any number of words


class Command(Struct, frozen=True):
    text: str  # as a finding quotes it
    folder: str  # the working directory
    arguments: tuple[Word, ...] = ()  # as `sys.argv[1:]`
    environment: tuple[tuple[str, Word], ...] = ()
    place: Place | None = None
    script: str = ""  # the Python file that it starts
    function: str | None = None  # what a console script calls, after importing that file
    import_folders: tuple[str, ...] = ()  # from PYTHONPATH and `python -m`
    passes_rank: bool = False  # its launcher adds `--local-rank`, however the script spells it


class SkippedCommand(Struct, frozen=True):
    """A command that could not be followed to its script."""

    text: str
    reason: str  # completes "it is not checked, as"
    place: Place | None = None
    is_rest: bool = False  # it stands for all that follows a limit
