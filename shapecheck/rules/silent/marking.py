"""Carrying marks from an operator's operands to its result."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from shapecheck.rules.silent.origins import PRODUCTS, shaped_by
from shapecheck.tensors.marks import Marks, Softmax
from shapecheck.tensors.tensor import Tensor

_SOFTMAXES = frozenset({"softmax", "gumbel_softmax"})
_KEEPING_VALUES = frozenset(
    "bfloat16 clone contiguous cpu cuda detach double dropout float half masked_fill to type "
    "type_as".split()
)
_ELEMENTWISE = _KEEPING_VALUES | frozenset(
    "abs add clamp clip div elu exp gelu hardswish leaky_relu log maximum minimum mish mul neg pow "
    "relu relu6 rsqrt sigmoid silu softplus sqrt square sub tanh truediv where".split()
)
STARTING_MARKS = _SOFTMAXES | {"collate"}


def marks_of(
    operator: str, args: Sequence[Any], named: dict[str, Any], result: Tensor, site: Hashable
) -> Marks | None:
    operator = operator.strip("_")
    if operator == "collate":
        return Marks(batch=args[1]) if type(args[1]) is int else None
    marked = [arg.marks for arg in args if type(arg) is Tensor and arg.marks]
    softmax = None
    if operator in _SOFTMAXES:
        softmax = _softmax_of(operator, args, named, result, site)
    elif operator in _KEEPING_VALUES and args and type(args[0]) is Tensor and args[0].marks:
        softmax = args[0].marks.softmax
    scrambled_at: tuple[Hashable, ...] = ()
    if operator in _ELEMENTWISE:
        scrambled_at = tuple(dict.fromkeys(at for marks in marked for at in marks.scrambled_at))
    batch = next((marks.batch for marks in marked if marks.batch), None)
    if batch not in result.dims:
        batch = None
    return Marks(softmax, scrambled_at, batch) if softmax or scrambled_at or batch else None


def _softmax_of(
    operator: str, args: Sequence[Any], named: dict[str, Any], result: Tensor, site: Hashable
) -> Softmax | None:
    place, default = (1, None) if operator == "softmax" else (4, -1)
    dim = args[place] if len(args) > place else named.get("dim", named.get("axis", default))
    if type(dim) is not int or (dim >= 0 and result.rank is None):
        return None
    of_scores = bool(args) and type(args[0]) is Tensor and shaped_by(args[0]) in PRODUCTS
    return Softmax(dim if dim < 0 else dim - result.ndim, site, of_scores, operator != "softmax")
