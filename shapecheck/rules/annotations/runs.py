"""The runs of axes that a name such as `*batch` stands for."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.rules.broadcasting import broadcast_dims, require_expandable
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.facts import agree
from shapecheck.tensors.scope import scope
from shapecheck.tensors.tensor import Dims, Tensor, resolve_dims
from shapecheck.tensors.unknowns import Lead


class Run(NamedTuple):
    dims: Dims
    broadcastable: bool  # every use so far was `*#name`, so the full shape may be larger


def merge_runs(earlier: Run, later: Run) -> Run | None:
    """What a name stands for after both uses, or None if they surely contradict each other."""
    left, right = resolve_dims(earlier.dims), resolve_dims(later.dims)
    if not earlier.broadcastable and not later.broadcastable:
        return earlier if _unify(left, right) else None
    try:
        if earlier.broadcastable and later.broadcastable:
            return Run(broadcast_dims(left, right, str), broadcastable=True)
        part, whole = (left, right) if earlier.broadcastable else (right, left)
        require_expandable(Tensor(part, ANY_DTYPE), whole)
    except ViolationError:
        return None
    return Run(whole, broadcastable=False)


def _unify(left: Dims, right: Dims) -> bool:
    while left and right and not isinstance(left[-1], Lead) and not isinstance(right[-1], Lead):
        if not agree(left[-1], right[-1]):
            return False
        left, right = left[:-1], right[:-1]
    if left == right:
        return True
    leads = [
        (own[0], other)
        for own, other in ((right, left), (left, right))
        if len(own) == 1 and isinstance(own[0], Lead) and own[0] not in other
    ]
    if leads:
        scope().learn(*min(leads, key=lambda pair: pair[0].source))
    return bool(leads)
