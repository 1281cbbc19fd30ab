"""The command's flags."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from shapecheck.project.files import absolute
from shapecheck.reporting.formats import FORMATS
from shapecheck.reporting.terminal import printable

STDIN = "-"

_SHAPE_FORMATS = ("full", "concise", "json")
_SETTINGS = (
    "select", "extend_select", "ignore", "exclude", "extend_exclude", "force_exclude",
    "respect_gitignore", "python", "baseline", "jobs", "cache", "cache_dir", "read_data",
    "thorough",
)  # fmt: skip


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"shapecheck: {printable(message)} (see --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = _parser()
    arguments = parser.parse_intermixed_args(argv)
    if arguments.include_imports and not arguments.show_shapes:
        parser.error("--include-imports needs --show-shapes")
    if arguments.show_shapes and arguments.format not in _SHAPE_FORMATS:
        parser.error(f"--show-shapes has no {arguments.format} format")
    if arguments.coverage and arguments.format not in _SHAPE_FORMATS:
        parser.error(f"--coverage has no {arguments.format} format")
    if arguments.summary and arguments.format not in _SHAPE_FORMATS:
        parser.error(f"--summary has no {arguments.format} format")
    if arguments.stdin_filename and not arguments.paths:
        arguments.paths = [STDIN]
    if STDIN in arguments.paths and len(arguments.paths) > 1:
        parser.error("standard input cannot be checked together with other paths")
    if arguments.stdin_filename and arguments.paths != [STDIN]:
        parser.error("--stdin-filename names standard input, so the path must be -")
    return arguments


def overrides(arguments: Namespace) -> dict[str, Any]:
    """The settings that were given as flags."""
    return {key: value for key in _SETTINGS if (value := getattr(arguments, key)) is not None}


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _patterns(text: str) -> list[str]:
    """On the command line, a pattern with a folder in it starts at the working directory."""
    return [absolute(item) if _has_folder(item) else item for item in _listed(text)]


def _has_folder(pattern: str) -> bool:
    return "/" in pattern.replace(os.sep, "/").rstrip("/")


def _environment(text: str) -> str:
    return absolute(text) if Path(text).exists() else text


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="shapecheck",
        usage="%(prog)s [OPTIONS] [PATH...]",
        description="Find shape, layout and dtype faults in PyTorch code without running it.",
        epilog="Exit status: 0 no findings, 1 findings, 2 wrong usage or an internal error.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, folders or job scripts (default: .), or -")
    add(
        "--command",
        metavar="TEXT",
        action="append",
        default=[],
        dest="commands",
        help="check this command line, without running it",
    )
    add("--config", metavar="FILE", type=Path, help="read the settings from this TOML file")
    add("--version", action="store_true", help="show the version")

    add = (
        parser.add_argument_group("instead of reporting")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--show-shapes", action="store_true", help="list the inferred shapes")
    add("--summary", action="store_true", help="list each run's model: layers, shapes, parameters")
    add("--coverage", action="store_true", help="list how far each run was checked")
    add("--explain", metavar="CODE", help="explain a code, given by number or name")
    add("--fix", action="store_true", help="apply the safe fixes, and report what is left")
    add("--diff", action="store_true", help="show the safe fixes as a diff")
    add("--update-baseline", action="store_true", help="accept the present findings")

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, default="full", help="default: full")
    add("--include-imports", action="store_true", help="also show the shapes in imported files")
    add("--statistics", action="store_true", help="also say how much was understood")
    add("--baseline", metavar="FILE", type=absolute, help="report only what this file lacks")
    add("--exit-zero", action="store_true", help="exit with 0 even if there are findings")

    add = parser.add_argument_group("codes, as numbers, prefixes or names with commas").add_argument
    codes: dict[str, Any] = {"metavar": "CODES", "type": _listed, "action": "extend"}
    add("--select", **codes, help="report only these")
    add("--extend-select", **codes, help="report these too")
    add("--ignore", **codes, help="do not report these")

    add = parser.add_argument_group("files").add_argument
    patterns: dict[str, Any] = {"metavar": "PATTERNS", "type": _patterns, "action": "extend"}
    on: dict[str, Any] = {"action": "store_const", "const": True}
    off: dict[str, Any] = {"action": "store_const", "const": False}
    add("--exclude", **patterns, help="leave out these, instead of the usual ones")
    add("--extend-exclude", **patterns, help="leave out these too")
    add("--force-exclude", **on, help="leave them out even if they are named as a PATH")
    add("--no-respect-gitignore", **off, dest="respect_gitignore", help="check what git ignores")
    add("--no-read-data", **off, dest="read_data", help="do not read data files or checkpoints")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    add("--python", metavar="PATH", type=_environment, help="the environment to read packages from")

    add = parser.add_argument_group("speed").add_argument
    add("--jobs", "-j", metavar="N", type=int, help="worker processes (default: one for each core)")
    add("--thorough", **on, help="try every scenario, with far larger budgets")
    add("--no-cache", **off, dest="cache", help="neither read nor write the cache")
    add("--cache-dir", metavar="DIR", type=absolute, help="default: .shapecheck_cache")
    return parser
