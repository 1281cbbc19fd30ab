"""The `shapecheck-verify` command."""

from __future__ import annotations

import argparse
import importlib.util
import os
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tqdm import tqdm

from shapecheck.reporting.terminal import printable

if TYPE_CHECKING:
    from shapecheck.executor.trials import Tally

REQUIRED = ("torch", "numpy", "einops")
COLUMNS = ("samples", "accepted", "decided", "caught", "missed", "crashes", "disagreements")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if missing := [name for name in REQUIRED if not importlib.util.find_spec(name)]:
        parser.error(f"{missing[0]} is not installed; install torch-shapecheck[verify]")
    if options.samples < 1:
        parser.error("--samples must be at least 1")
    _require_device(parser, options.device)
    if options.findings is None:
        return _verify_rules(parser, options)
    if options.operators:
        parser.error("--findings takes paths, and no operators")
    return _confirm_findings(parser, options)


def _require_device(parser: argparse.ArgumentParser, device: str) -> None:
    import torch

    try:
        kind = torch.device(device).type
    except RuntimeError:
        parser.error(f"{device!r} is not the name of a device")
    present = torch.accelerator.current_accelerator()
    if kind != "cpu" and (present is None or present.type != kind):
        parser.error(f"there is no {kind} device here")


def _verify_rules(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    from shapecheck.executor.catalog import all_names, names_matching, omissions
    from shapecheck.executor.isolation import verify_all
    from shapecheck.executor.trials import IMPORTS, Settings

    names = [] if options.operators else [*all_names(), IMPORTS]
    for word in options.operators:
        found = [word] if word == IMPORTS else names_matching(word)
        complaint = "\n".join([f"no operator or layer is called {word!r}", *omissions()])
        names += found or parser.error(complaint)
    names = list(dict.fromkeys(names))
    results = verify_all(names, Settings(options.seed, options.samples, options.device))
    tallies = list(tqdm(results, total=len(names), unit="op", leave=False, disable=None))
    status = _report(tallies)
    for omission in omissions():
        print(omission, file=sys.stderr)
    return status


def _confirm_findings(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    from shapecheck import SettingsError
    from shapecheck.api import check_paths_uncached
    from shapecheck.executor.confirmation import Answer, confirm_all

    try:  # A cache on disk is no trusted source of expressions.
        findings = check_paths_uncached(options.findings)
    except SettingsError as error:
        parser.error(str(error))
    findings = [f for f in findings if f.severity == "error" or f.replay is not None]
    confirmations = confirm_all([(f.code, f.replay) for f in findings], options.device)
    counts = Counter[Answer]()
    for finding, confirmation in zip(findings, confirmations, strict=True):
        counts[confirmation.answer] += 1
        place = f"{os.path.relpath(finding.path)}:{finding.line}:{finding.column}"
        print(printable(f"{place}: {finding.code} {finding.message}"))
        print(printable(f"    {confirmation.answer.value}: {confirmation.explanation}"))
    print(", ".join(f"{answer.value}: {counts[answer]}" for answer in Answer), file=sys.stderr)
    return 1 if counts[Answer.DISPUTED] else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shapecheck-verify", description="Check shapecheck's rules against real torch."
    )
    parser.add_argument(
        "operators",
        nargs="*",
        metavar="OP",
        help="an operator (mm, F.relu), a layer (nn.Linear), a family (products) or imports; "
        "default: all",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    parser.add_argument(
        "--samples", type=int, default=100, help="for each spelling; default: %(default)s"
    )
    parser.add_argument("--device", default="cpu", help="default: %(default)s")
    parser.add_argument(
        "--findings",
        nargs="+",
        metavar="PATH",
        help="check these files instead, and ask torch about each error found",
    )
    return parser


def _report(tallies: Sequence[Tally]) -> int:
    width = max(len("operator"), *(len(tally.name) for tally in tallies))
    print("operator".ljust(width), *COLUMNS)
    for tally in tallies:
        print(tally.name.ljust(width), *(f"{getattr(tally, c):{len(c)}}" for c in COLUMNS))
    failed = [tally for tally in tallies if tally.problems]
    for tally in failed:
        for problem in tally.problems:
            print(f"\nFAILED {tally.name}\n{textwrap.indent(problem.rstrip(), '    ')}")
    samples = sum(tally.samples for tally in tallies)
    print(f"\n{len(tallies)} operators, {samples} samples, {len(failed)} failed", file=sys.stderr)
    return 1 if failed else 0
