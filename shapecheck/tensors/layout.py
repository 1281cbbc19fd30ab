"""Strides: what is known of how a tensor lies in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from shapecheck.tensors.bounds import Allowance
from shapecheck.tensors.facts import differs, equal, is_plural
from shapecheck.tensors.sizes import Size

Shape = tuple[Size, ...]
Strides = tuple[Size, ...]


@dataclass(frozen=True, slots=True)
class Layout:
    """The strides that a tensor may have: one of `options`, or anything if there are none.

    None stands for the row-major strides of whatever the shape is, so that they are computed only
    when needed. An `assumed` layout rests on an argument being contiguous, and can only warn.
    """

    options: tuple[Strides, ...] | None
    assumed: bool = False


CONTIGUOUS = Layout(None)
ASSUMED_CONTIGUOUS = Layout(None, assumed=True)
OPAQUE = Layout(())


def dense_strides(shape: Shape, order: Sequence[int]) -> Strides:
    """The strides of a tensor without gaps, whose axes lie in `order` from the outermost in."""
    strides: list[Size] = [1] * len(shape)
    step: Size = 1
    for axis in reversed(order):
        strides[axis] = step
        step = step * (shape[axis] or 1)
    return tuple(strides)


def row_major(shape: Shape) -> Strides:
    return dense_strides(shape, range(len(shape)))


def channels_last(shape: Shape) -> Strides:
    return dense_strides(shape, (0, *range(2, len(shape)), 1))


def layout_of(shape: Shape, *options: Strides, assumed: bool = False) -> Layout:
    distinct = tuple(dict.fromkeys(options))
    if len(distinct) == 1 and distinct[0][-1:] in ((), (1,)) and distinct[0] == row_major(shape):
        return ASSUMED_CONTIGUOUS if assumed else CONTIGUOUS
    return Layout(distinct, assumed) if distinct else OPAQUE


def is_row_major(shape: Shape, strides: Strides) -> bool | None:
    """As `Tensor.is_contiguous`, which ignores axes of size 1 and holds for empty tensors."""
    if 0 in shape:
        return True
    answer: bool | None = True
    expected: Size = 1
    for size, stride in zip(reversed(shape), reversed(strides), strict=True):
        is_ignored = stride == expected or equal(size, 1)
        if not is_ignored and not (is_dense := equal(stride, expected)):
            if is_ignored is False and is_dense is False:
                return False if all(equal(size, 0) is False for size in shape) else None
            answer = None
        expected = expected * size
    return answer


def is_usually_strided(shape: Shape, strides: Strides) -> bool:
    """Whether the tensor is not contiguous, given several elements along each open axis."""
    pairs = zip(shape, strides, row_major(shape), strict=True)
    return 0 not in shape and any(
        is_plural(size) and differs(stride, dense, Allowance.ALL) for size, stride, dense in pairs
    )
