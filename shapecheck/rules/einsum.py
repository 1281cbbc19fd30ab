"""Einstein summation."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NoReturn

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.joining import as_tensor
from shapecheck.rules.registry import rule
from shapecheck.rules.require import ViolationError, refuse, require_same_dtype
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_INTEGER, INT64, DType, Kind, promote
from shapecheck.tensors.facts import agree, equal, is_plural
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_size
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

ELLIPSIS = "..."

Term = tuple[str, ...]

_LABELS = string.ascii_uppercase + string.ascii_lowercase
_TOKEN = re.compile(r"\.\.\.|[^ ]")


@dataclass(frozen=True)
class Equation:
    text: str
    inputs: tuple[Term, ...]
    output: Term


@rule("torch.einsum")
def einsum(*args: object) -> Tensor:
    if args and isinstance(args[0], Tensor):
        return contract(_from_sublists(args), [operand_of(value) for value in args[:-1:2]])
    if len(args) < 2 or not isinstance(args[0], str):
        raise UndecidedError
    equation, operands = parse_equation(args[0]), args[1:]
    if len(operands) == 1 and isinstance(operands[0], tuple | list):
        operands = tuple(operands[0])
    elif len(operands) == 1 and isinstance(operands[0], Unknown):
        if len(equation.inputs) == 1:
            raise UndecidedError  # a tensor, or a list of one
        operands = tuple(Unknown() for _ in equation.inputs)
    return contract(equation, [operand_of(value) for value in operands])


def operand_of(value: object) -> Tensor:
    tensor = as_tensor(value)
    if tensor.is_numpy:
        raise UndecidedError
    return tensor


@lru_cache(maxsize=1024)
def parse_equation(text: str) -> Equation:
    """Raises ViolationError if torch refuses the equation whatever the operands."""
    left, arrow, right = text.partition("->")
    inputs = tuple(_parse_term(part, text) for part in left.split(","))
    if arrow:
        return checked_equation(text, inputs, _parse_term(right, text))
    counts = Counter(label for term in inputs for label in term if label != ELLIPSIS)
    return Equation(text, inputs, (ELLIPSIS, *sorted(k for k, n in counts.items() if n == 1)))


def checked_equation(text: str, inputs: tuple[Term, ...], output: Term) -> Equation:
    known = {ELLIPSIS}.union(*inputs)
    for label, count in Counter(output).items():
        if label not in known:
            _refuse(text, f"its result names `{label}`, which no operand has")
        if count > 1:
            _refuse(text, f"its result names `{label}` twice")
    return Equation(text, inputs, output)


def contract(equation: Equation, operands: Sequence[Tensor]) -> Tensor:
    if len(operands) != len(equation.inputs):
        _refuse(equation.text, f"it needs {len(equation.inputs)} operands, not {len(operands)}")
    for term, operand in zip(equation.inputs, operands, strict=True):
        _require_rank(equation, term, operand)
    sizes: dict[str, Size] = {}
    owners: dict[str, Tensor] = {}
    batch: Dims = ()
    contracts = False
    for term, operand in zip(equation.inputs, operands, strict=True):
        own, rest = _sizes_by_label(equation, term, operand)
        batch = broadcast_dims(
            batch,
            rest,
            lambda: f"the `...` axes of {' and '.join(map(str, operands))}",
            codes.EINSUM_PATTERN,
        )
        for label, size in own.items():
            if label in sizes:
                is_summed = label not in equation.output
                contracts |= is_summed and is_plural(size) and is_plural(sizes[label])
                size = _joined(equation, label, (owners[label], sizes[label]), (operand, size))
            if size != sizes.get(label):
                sizes[label], owners[label] = size, operand
    dims: Dims = ()
    for label in equation.output:
        dims = followed_by(dims, batch) if label == ELLIPSIS else (*dims, sizes[label])
    sums = len(sizes) > len(set(equation.output) - {ELLIPSIS}) or ELLIPSIS not in equation.output
    return Tensor(dims, _result_dtype(operands, sums, contracts), OPAQUE)


def followed_by(front: Dims, back: Dims) -> Dims:
    """Two runs of axes in a row. Nothing can be told of what precedes a run of unknown length."""
    if front and back and isinstance(back[0], Lead):
        return (Lead(), *back[1:])
    return front + back


def _parse_term(part: str, text: str) -> Term:
    term = tuple(_TOKEN.findall(part))
    for label in term:
        if label != ELLIPSIS and label not in _LABELS:
            _refuse(text, f"it holds {label!r}, and only letters and `...` can name axes")
    if term.count(ELLIPSIS) > 1:
        _refuse(text, "one of its terms holds `...` twice")
    return term


def _from_sublists(args: Sequence[object]) -> Equation:
    """The spelling `einsum(a, [0, 1], b, [1, 2], [0, 2])`."""

    def label(item: object) -> str:
        if item is Ellipsis:
            return ELLIPSIS
        if not isinstance(item, int) or not 0 <= item < len(_LABELS):
            raise UndecidedError
        return _LABELS[item]

    def term(sublist: object) -> str:
        if not isinstance(sublist, tuple | list):
            raise UndecidedError
        return "".join(map(label, sublist))

    output = f"->{term(args[-1])}" if len(args) % 2 else ""
    return parse_equation(",".join(map(term, args[1::2])) + output)


def _require_rank(equation: Equation, term: Term, operand: Tensor) -> None:
    is_open = ELLIPSIS in term
    count = len(term) - is_open
    if not (operand.has_at_least(count) if is_open else operand.has_rank(count)):
        _refuse(
            equation.text,
            f"`{' '.join(term)}` expects rank {count}{' or more' * is_open}, but gets {operand}",
            "give each axis one label, or use `...` for the rest",
        )


def _sizes_by_label(
    equation: Equation, term: Term, operand: Tensor
) -> tuple[dict[str, Size], Dims]:
    """The size under each label, and the axes under the ellipsis."""
    before, rest, after = around_ellipsis(term, operand)
    sizes: dict[str, Size] = {}
    labels = (label for label in term if label != ELLIPSIS)
    for label, size in zip(labels, (*before, *after), strict=True):
        if not agree(sizes.setdefault(label, size), size):
            both = f"{show_size(sizes[label])} and {show_size(size)}"
            _refuse(equation.text, f"`{label}` takes a diagonal of {operand} over sizes {both}")
    return sizes, rest


def around_ellipsis(
    term: Sequence[object], tensor: Tensor
) -> tuple[Sequence[Size], Dims, Sequence[Size]]:
    """The sizes before, under and after the ellipsis of a term that fits the tensor's rank."""
    if ELLIPSIS not in term:
        return tensor.shape, (), ()
    before = term.index(ELLIPSIS)
    count = len(term) - before - 1
    tail = tensor.known_tail
    after, front = tail[len(tail) - count :], tensor.dims[: len(tensor.dims) - count]
    if tensor.rank is not None or not before:
        return tail[:before], front[before:], after
    return [opaque() for _ in range(before)], (Lead(), *front[before + 1 :]), after


def _joined(
    equation: Equation, label: str, first: tuple[Tensor, Size], second: tuple[Tensor, Size]
) -> Size:
    try:
        (size,) = broadcast_dims(first[1:], second[1:], str)
    except ViolationError:
        uses = (f"{show_size(size)} in {tensor}" for tensor, size in (first, second))
        _refuse(
            equation.text,
            f"`{label}` is {' but '.join(uses)}",
            "axes that share a label must have one size, or size 1",
        )
    assert not isinstance(size, Lead)
    return size


def _result_dtype(operands: Sequence[Tensor], sums: bool, contracts: bool) -> DType:
    """Matrix products need one dtype, plain products promote, and sums widen integers."""
    dtypes = {operand.dtype for operand in operands}
    dtype = reduce(promote, dtypes)
    if len(dtypes) > 1:
        if not all(equal(size, 0) is False for t in operands for size in t.known_tail):
            return ANY_DTYPE
        if contracts and len(operands) == 2 and any((d.kind or 0) >= Kind.FLOAT for d in dtypes):
            require_same_dtype(*operands)
    if sums and dtype is not INT64 and dtype.kind in (Kind.BOOL, Kind.INTEGER):
        return ANY_INTEGER if dtype.kind is Kind.INTEGER else ANY_DTYPE
    return dtype


def _refuse(text: str, reason: str, help: str | None = None) -> NoReturn:
    refuse(codes.EINSUM_PATTERN, f"the equation {text!r} cannot be applied: {reason}", help)
