"""A batch that stands where a layer expects the sequence, and heads that stand in its place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError, warn
from shapecheck.tensors.facts import equal, resolve
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor, show_size


def check_recurrent(name: str, args: Sequence[Any], result: Any) -> None:
    input, state, *_, batch_first, _ = args
    if state is None:  # one that fits shows which axis the author takes for the batch
        _check_order(input, batch_first)


def check_attention(name: str, args: Sequence[Any], result: Any) -> None:
    query, batch_first, padding_mask, mask = args[0], args[6], args[8], args[10]
    if padding_mask is None and mask is None:
        _check_order(query, batch_first)


def check_heads(name: str, args: Sequence[Any]) -> None:
    """Asked before `scaled_dot_product_attention` learns that the two sizes are equal."""
    tensors = [arg for arg in args[:3] if type(arg) is Tensor and arg.rank == 4]
    for other in tensors[1:]:
        heads, length = tensors[0].shape[1:3]
        is_swapped = equal(heads, other.shape[2]) and equal(length, other.shape[1])
        if is_swapped and equal(heads, length) is None and 1 not in map(resolve, (heads, length)):
            message = (
                f"{tensors[0]} and {other} have heads and length in opposite orders, "
                f"which works only if {show_size(heads)} equals {show_size(length)}"
            )
            advice = "give each as (batch, heads, length, features), with .transpose(1, 2)"
            warn(ViolationError(codes.MISSING_TRANSPOSE, message, advice))
            return


def _check_order(input: object, batch_first: object) -> None:
    if type(input) is not Tensor or input.rank != 3 or type(batch_first) is not bool:
        return
    length, batch = map(resolve, input.shape[1::-1] if batch_first else input.shape[:2])
    if 1 in (length, batch) or not _is_batch(length, input) or _is_batch(batch, input):
        return
    expected = "(batch, length, features)" if batch_first else "(length, batch, features)"
    message = (
        f"the layer takes {expected}, but the batch of {input} is dim {int(batch_first)}, "
        "so it mixes the items of a batch"
    )
    advice = f"build the layer with batch_first={not batch_first}, or use .transpose(0, 1)"
    warn(ViolationError(codes.BATCH_AS_SEQUENCE, message, advice))


def _is_batch(size: Size, tensor: Tensor) -> bool:
    if isinstance(size, Poly):
        return size.symbol is not None and size.symbol.is_batch
    return tensor.marks is not None and tensor.marks.batch == size
