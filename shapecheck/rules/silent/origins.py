"""Reading the interpreter's record of how a tensor came to its shape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapecheck.tensors.tensor import Tensor

MAX_STEPS_BACK = 12
PRODUCTS = frozenset("baddbmm bmm einsum matmul mm scaled_dot_product_attention".split())


def history(tensor: Tensor) -> Iterator[Any]:
    """The origins that changed the shape, latest first."""
    origin = tensor.origin
    for _ in range(MAX_STEPS_BACK):
        if origin is None:
            return
        if not origin.keeps_shape or operator_of(origin) == "gather":  # shaped like its index
            yield origin
        origin = origin.source


def operator_of(origin: Any) -> str:
    """The operator's name without its spelling: `matmul` for `@` and for `torch.matmul`."""
    return str(origin.operator).rpartition(".")[2].strip("_") if origin else ""


def shaped_by(tensor: Tensor) -> str:
    return operator_of(next(history(tensor), None))
