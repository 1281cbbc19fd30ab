"""Calls that run, but almost surely compute the wrong thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapecheck.rules.registry import spellings
from shapecheck.rules.silent.coincidences import check_product, check_reduced
from shapecheck.rules.silent.outer import check_arithmetic, check_loss
from shapecheck.rules.silent.scrambling import check_reshape
from shapecheck.rules.silent.sequences import check_attention, check_heads, check_recurrent
from shapecheck.rules.silent.weighting import check_einsum, check_matmul

__all__ = ["FORESEEN", "WATCHED", "foresee", "watch"]


def _spelt(names: str) -> list[str]:
    return [full for name in names.split() for full in spellings(name)]


_ARITHMETIC = "add sub subtract mul div eq ne __add__ __sub__ __mul__ __truediv__ __eq__ __ne__"
_LOSSES = "F.mse_loss F.l1_loss F.smooth_l1_loss F.huber_loss"

# `foresee` runs before an operator's rule has learned anything, and `watch` after it has succeeded.
FORESEEN: dict[str, Callable[[str, Sequence[Any]], None]] = {
    **dict.fromkeys(_spelt("matmul __matmul__ mm bmm F.linear"), check_product),
    **dict.fromkeys(_spelt("sub div mul __sub__ __truediv__ __mul__"), check_reduced),
    "torch.nn.functional.scaled_dot_product_attention": check_heads,
}
WATCHED: dict[str, Callable[[str, Sequence[Any], Any], None]] = {
    **dict.fromkeys(_spelt(_ARITHMETIC), check_arithmetic),
    **dict.fromkeys(_spelt(_LOSSES), check_loss),
    **dict.fromkeys(_spelt("Tensor.view reshape"), check_reshape),
    **dict.fromkeys(_spelt("matmul __matmul__ mm bmm"), check_matmul),
    "torch.einsum": check_einsum,
    "_shapecheck.recurrent": check_recurrent,
    "_shapecheck.attention": check_attention,
}


def foresee(name: str, args: Sequence[Any]) -> None:
    FORESEEN[name](name, args)


def watch(name: str, args: Sequence[Any], result: Any) -> None:
    WATCHED[name](name, args, result)
