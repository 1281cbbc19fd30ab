"""From arrays to tensors and back."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.numpy.arrays import new_array
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require
from shapecheck.tensors.facts import at_most, is_plural
from shapecheck.tensors.tensor import Tensor, unknown_tensor
from shapecheck.tensors.unknowns import Record, UndecidedError, Unknown


@rule("torch.from_numpy")
def from_numpy(ndarray: Tensor | Unknown) -> Tensor:
    if isinstance(ndarray, Unknown):
        return unknown_tensor(ndarray.cast_to)
    require(
        not _runs_backwards(ndarray),
        codes.INVALID_ARGUMENT,
        lambda: f"{ndarray} is a reversed view, and tensors cannot have negative strides",
        "call .copy() on the array first",
    )
    return Tensor(ndarray.dims, ndarray.dtype, ndarray.layout)


@rule("torch.from_numpy")
def from_pair(ndarray: Sequence[object]) -> Tensor:
    require(
        len(ndarray) != 2 or not isinstance(ndarray[1], Record),
        codes.INVALID_ARGUMENT,
        lambda: "from_numpy needs an array, but got a pair of values of which one is a dict",
        "`env.reset()` returns a pair: write `observation, info = env.reset()`",
    )
    raise UndecidedError


@rule("Tensor.numpy")
def numpy(input: Tensor, *, force: object = False) -> object:
    return new_array(input.dims, input.dtype, input.layout)


def _runs_backwards(array: Tensor) -> bool:
    options = array.layout.options
    if not options or array.layout.assumed or 0 in array.shape:
        return False
    return all(
        any(is_plural(n) and at_most(s, -1) for n, s in zip(array.shape, strides, strict=True))
        for strides in options
    )
