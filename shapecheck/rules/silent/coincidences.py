"""Calls that work only if two unrelated sizes are equal. Asked before the call learns so."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError, warn
from shapecheck.rules.silent.origins import shaped_by
from shapecheck.tensors.facts import equal, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size, Source, symbols_in
from shapecheck.tensors.tensor import Tensor, show_size

_REDUCTIONS = frozenset("amax amin logsumexp max mean min norm std sum var vector_norm".split())


def check_product(name: str, args: Sequence[Any]) -> None:
    if len(args) < 2 or type(args[0]) is not Tensor or type(args[1]) is not Tensor:
        return
    left, right = args[:2]
    if not left.known_tail or len(right.known_tail) < 2:
        return
    columns, rows = left.known_tail[-1], right.known_tail[-1 if name.endswith("linear") else -2]
    if equal(columns, rows) is not None:
        return
    inner = resolve(columns), resolve(rows)
    sources = [{part.source for part in symbols_in(size)} for size in inner]
    if any(Source.OPAQUE in each for each in sources):
        return
    shared = {*map(resolve, left.known_tail[-2:])} & {*map(resolve, right.known_tail[-2:])}
    needs = f"works only if {show_size(columns)} equals {show_size(rows)}"
    if any(size in shared and _is_length_against_width(size, inner) for size in inner):
        advice = "transpose one of them with .transpose(-2, -1)"
        warn(ViolationError(codes.MISSING_TRANSPOSE, f"{left} times {right} {needs}", advice))
    elif shared.intersection(inner) or all(Source.AXIS not in each for each in sources):
        advice = "if they are meant to be equal, assert it"
        warn(ViolationError(codes.COINCIDENT_SIZES, f"{left} times {right} {needs}", advice))


def check_reduced(name: str, args: Sequence[Any]) -> None:
    """A statistic of the last axis, which lines up with the wrong axes unless that one is kept."""
    if len(args) < 2 or type(args[0]) is not Tensor or type(args[1]) is not Tensor:
        return
    whole, reduced = args[:2]
    if reduced.dims != whole.dims[:-1] or len(whole.known_tail) < 2:
        return
    length, width = map(resolve, whole.known_tail[-2:])
    if equal(length, width) is not None or shaped_by(reduced) not in _REDUCTIONS:
        return
    parts = symbols_in(length) | symbols_in(width)
    if any(part.source is Source.OPAQUE or part.doubted for part in parts) or 1 in (length, width):
        return
    may_be_square = len(whole.known_tail) == 2 and whole.dims != scope().axes_of_input
    if not may_be_square or _is_length_against_width(length, (length, width)):
        sizes = " against ".join(map(show_size, whole.known_tail[-2:]))
        message = f"{reduced} has lost its last axis, so it meets {whole} with {sizes}"
        warn(ViolationError(codes.DROPPED_KEEPDIM, message, "reduce with keepdim=True"))


def _is_length_against_width(length: Size, inner: tuple[Size, Size]) -> bool:
    """Whether one size comes with the data, while a setting fixes the other."""
    width = inner[1] if length == inner[0] else inner[0]
    own, others = symbols_in(length), symbols_in(width)
    is_setting = any(part.source is Source.PARAMETER for part in others) or not others
    is_free = bool(own) and all(part.source is Source.AXIS and not part.doubted for part in own)
    return is_free and is_setting and width != 1 and own.isdisjoint(others)
