"""Which words of a command line go to which option. The real argparse decides that."""

from __future__ import annotations

import argparse
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple, NoReturn

from shapecheck.readers.errors import ReadError

MAX_ARGUMENT_FILE = 100_000


class RefusalError(Exception):
    """The parser would end the program with this message."""


class Option(NamedTuple):
    flags: tuple[str, ...]  # none for a positional argument
    nargs: int | str | None


class Grammar(NamedTuple):
    options: tuple[Option, ...]
    prefix_chars: str = "-"
    allow_abbrev: bool = True


class Use(NamedTuple):
    option: int  # its position in the grammar
    flag: str | None
    words: str | list[str] | None


class _Record(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        namespace.uses.append(Use(int(self.dest), option_string, values))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RefusalError(message)


def match(grammar: Grammar, words: list[str], intermixed: bool) -> tuple[list[Use], list[str]]:
    """The uses of options, in order, and the words that are left over."""
    try:
        parser = _parser(grammar)
        parse = parser.parse_known_intermixed_args if intermixed else parser.parse_known_args
        found, extras = parse(words, argparse.Namespace(uses=[]))
    except (argparse.ArgumentError, TypeError, ValueError) as error:
        raise RefusalError(str(error)) from error
    return found.uses, extras


@lru_cache(maxsize=16)
def _parser(grammar: Grammar) -> _Parser:
    parser = _Parser(
        prog="",
        usage="",
        add_help=False,
        prefix_chars=grammar.prefix_chars,
        allow_abbrev=grammar.allow_abbrev,
        conflict_handler="resolve",
    )
    for position, (flags, nargs) in enumerate(grammar.options):
        action = parser.add_argument(*flags, dest=str(position), action=_Record, nargs=nargs)
        action.required = False
    return parser


def read_argument_lines(stream: BinaryIO) -> list[str]:
    """A file that `fromfile_prefix_chars` names."""
    data = stream.read(MAX_ARGUMENT_FILE + 1)
    if len(data) > MAX_ARGUMENT_FILE:
        raise ReadError(f"is larger than {MAX_ARGUMENT_FILE:,} bytes")
    return data.decode("utf-8-sig", errors="replace").splitlines()
