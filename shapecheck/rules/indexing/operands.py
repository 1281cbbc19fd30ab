"""What the operators that take an index tensor require of it."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_INTEGER, INT32, INT64, DType
from shapecheck.tensors.facts import at_most
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size

WIDE = (INT64, INT32)
LONG = (INT64,)


def is_empty(tensor: Tensor) -> bool:
    return 0 in tensor.known_tail


def require_index_dtype(index: Tensor, allowed: tuple[DType, ...] = WIDE) -> None:
    require(
        index.dtype in (*allowed, ANY_DTYPE, ANY_INTEGER),
        codes.INDEX_DTYPE,
        lambda: (
            f"{index.name} is {index.dtype}, but an index must be " + " or ".join(map(str, allowed))
        ),
        "convert it with .long()",
    )


def require_index_values(index: Tensor, size: Size, input: Tensor, wraps: bool = False) -> None:
    """`wraps` says that negative values count from the end."""
    for value in index.values or ():
        if at_most(size, value) or at_most(value, -size - 1 if wraps else -1):
            refuse(
                codes.INDEX_VALUE,
                f"{index.name} holds the index {value}, "
                f"which is out of range for the size {show_size(size)} in {input}",
                None if wraps or value >= 0 else "this operator does not count from the end",
            )


def updated(input: Tensor) -> Tensor:
    """A copy with some elements changed. Kernels differ in what they make of unusual strides."""
    return input.new(layout=input.layout if input.layout.options is None else OPAQUE)
