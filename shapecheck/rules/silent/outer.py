"""A column that meets a vector of its own length by accident, and becomes a square."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError, warn
from shapecheck.rules.silent.origins import history, operator_of, shaped_by
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import equal, is_plural, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.tensor import Tensor, show_dims

_COMPARING = frozenset("sub subtract rsub eq ne".split())
# These leave an axis of size 1 that nobody asked for.
_PREDICTING = frozenset("linear bilinear matmul mm addmm mv gather embedding multinomial".split())
_PROJECTING = frozenset("linear matmul mm mv".split())  # added as graph attention adds them
_COLLECTING = frozenset("stack cat".split())  # as of results for one step each
_CHOOSING = frozenset("argmax argmin max min topk".split())
_REDUCING = frozenset("logsumexp mean prod sum".split())
_ADDING_AN_AXIS = frozenset("reshape unsqueeze view".split())
_REGROUPING = _ADDING_AN_AXIS | frozenset("squeeze flatten ravel getitem select t T".split())
_LOADING = frozenset("tensor as_tensor from_numpy FloatTensor Tensor collate stack".split())
_COUNTING = frozenset("arange linspace logspace".split())
_CONSTANT = frozenset("zeros ones full empty".split())


def check_arithmetic(name: str, args: Sequence[Any], result: Any) -> None:
    if len(args) < 2 or type(args[0]) is not Tensor or type(args[1]) is not Tensor:
        return
    column, vector = args[:2] if args[1].rank == 1 else (args[1], args[0])
    if (column.rank, vector.rank) != (2, 1) or column.shape[1] != 1:
        return
    count = vector.shape[0]
    if not (equal(column.shape[0], count) and is_plural(count)):
        return
    is_comparing = name.rpartition(".")[2].strip("_") in _COMPARING
    if _is_accident(column, vector, is_comparing) and _is_first_finding(column):
        scope().learn((codes.ACCIDENTAL_OUTER, resolve(count)), True)
        message = (
            f"{column} and {vector} broadcast to {show_dims((count, count))}, "
            "so every row meets every entry"
        )
        advice = f"give both one shape, for example with .squeeze(1) on {column.name}"
        warn(ViolationError(codes.ACCIDENTAL_OUTER, message, advice))


def check_loss(name: str, args: Sequence[Any], result: Any) -> None:
    """Withdraw the loss's own warning where it only repeats an earlier one."""
    surroundings = scope()
    if not surroundings.warnings:
        return
    for tensor in args[:2]:
        if type(tensor) is Tensor and tensor.rank == 2:
            rows, columns = map(resolve, tensor.shape)
            if rows == columns and (codes.ACCIDENTAL_OUTER, rows) in surroundings.known:
                surroundings.warnings.clear()
            elif columns == 1:
                _is_first_finding(tensor)


def _is_accident(column: Tensor, vector: Tensor, is_comparing: bool) -> bool:
    made_by, vector_root = shaped_by(column), _root(vector)
    is_grid = operator_of(vector_root) in _COUNTING
    if vector.is_registered or is_grid or _is_flattened(column, vector):
        return False
    name = scope().name_of(column) or ""
    if ".view(" in name or ".reshape(" in name:  # asked for, even if it was a column already
        return False
    if made_by in _PREDICTING:
        return is_comparing or operator_of(vector_root) not in _CONSTANT | _PROJECTING
    if made_by in _COLLECTING and not column.is_numpy and column.dtype.kind is Kind.FLOAT:
        return operator_of(vector_root) not in _CONSTANT
    if made_by in _CHOOSING:
        return is_comparing and column.dtype.kind is Kind.INTEGER
    is_squeezed = shaped_by(vector) == "squeeze" and operator_of(vector_root) not in _REDUCING
    if made_by in _REDUCING:  # against another reduction, it is the way to pairwise distances
        return is_squeezed or operator_of(vector_root) in ("linear", "gather", "collate")
    # Targets that were stored as a column, against predictions that were flattened.
    is_stored = made_by in _LOADING or made_by in ("randn", "rand") or _is_from_numpy(column)
    if made_by in _ADDING_AN_AXIS and operator_of(_root(column)) not in _PREDICTING:
        is_stored = name.isidentifier()  # and not made on the spot
    return is_comparing and is_stored and (is_squeezed or operator_of(vector_root) in _PREDICTING)


def _root(tensor: Tensor) -> Any:
    """The origin of the tensor's elements, before they were regrouped."""
    return next((o for o in history(tensor) if operator_of(o) not in _REGROUPING), None)


def _is_flattened(column: Tensor, vector: Tensor) -> bool:
    """Whether both hold results of one operation, as the scores of a pairwise loss do."""
    first, second = _root(column), _root(vector)
    return first is not None and second is not None and first.site == second.site


def _is_from_numpy(tensor: Tensor) -> bool:
    return any(o.operator.startswith(("numpy.", "ndarray.")) for o in [*history(tensor)][:1])


def _is_first_finding(column: Tensor) -> bool:
    origin = next(history(column), None)
    key = (codes.ACCIDENTAL_OUTER, origin and origin.site)
    is_first = key not in scope().known
    scope().learn(key, True)
    return is_first
