"""The condition under which a new shape can be a view of old strides."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, pairwise
from operator import mul

from shapecheck.tensors.bounds import Allowance
from shapecheck.tensors.facts import differs, is_plural, resolve
from shapecheck.tensors.layout import Layout, Shape, Strides, row_major
from shapecheck.tensors.sizes import Size, exact_quotient


class NoView(Enum):
    IMPOSSIBLE = auto()  # given several elements along each axis that a caller chooses
    UNLIKELY = auto()  # possible only for some small sizes, as `x[:, 1:]` with two columns
    UNDECIDED = auto()


@dataclass(frozen=True, slots=True)
class Transposed(Layout):
    """Of an argument of unknown rank, after a transpose: opaque, but needing some axes at least."""

    least_axes: int = 2


@dataclass(slots=True)
class _Run:
    """Neighbouring axes that lie in memory as if they were one."""

    step: Size
    extent: Size  # the number of elements in this run and all those inside it
    is_cut_off: bool = False  # from the next one out, for sure


def view_strides(shape: Shape, strides: Strides, target: Shape) -> Strides | NoView:
    """Axes can be split at will, but merged only within a run."""
    if 0 in shape:
        return row_major(target)
    runs = _runs(shape, strides)
    extents = _extents(target, runs[-1].extent if runs else 1)
    if any(run.extent not in extents for run in runs[:-1]):
        cuts = [run.extent for run in runs[:-1] if run.is_cut_off]
        if any(all(differs(cut, e, Allowance.ALL) for e in extents) for cut in cuts):
            return NoView.IMPOSSIBLE
        is_unlikely = any(all(_usually_differs(cut, e) for e in extents) for cut in cuts)
        return NoView.UNLIKELY if is_unlikely else NoView.UNDECIDED
    starts = {inner.extent: outer.step for inner, outer in pairwise(runs)}
    step = runs[0].step if runs else 1
    result = []
    for size, extent in zip(reversed(target), extents, strict=False):
        step = starts.pop(extent, step)
        result.append(step)
        step = step * resolve(size)
    return tuple(reversed(result))


def _extents(target: Shape, count: Size) -> list[Size]:
    """The number of elements in the last axis, in the last two, and so on."""
    sizes = [resolve(size) for size in target]
    extents: list[Size] = [1, *accumulate(reversed(sizes), mul)]
    if extents[-1] != count:  # a -1 was worked out by a division that is not known to be exact
        for place, outer in enumerate(accumulate(sizes[:-1], mul, initial=1), 1):
            if (inner := exact_quotient(count, outer)) is not None and place < len(extents):
                extents[-place] = inner
    return extents


def storage_order(shape: Shape, strides: Strides) -> Shape | None:
    """The sizes above 1, from the outermost in memory inwards, if the elements leave no gaps."""
    pairs = zip(shape, strides, strict=True)
    sizes = {resolve(stride): size for size, stride in pairs if resolve(size) != 1}
    order: list[Size] = []
    step: Size = 1
    while step in sizes:
        order.insert(0, sizes.pop(step))
        step = step * resolve(order[0])
    return tuple(order) if len(order) == sum(resolve(size) != 1 for size in shape) else None


def _usually_differs(cut: Size, extent: Size) -> bool:
    """Also if they are equal only where a shortened axis, such as `T - 1`, has one element."""
    ratio = exact_quotient(cut, extent) or exact_quotient(extent, cut)
    return differs(cut, extent, Allowance.ALL) or (ratio is not None and is_plural(ratio))


def _runs(shape: Shape, strides: Strides) -> list[_Run]:
    """From the last axis outwards."""
    runs: list[_Run] = []
    inner_size: Size = 1
    reach: Size = 1
    for size, stride in zip(map(resolve, shape[::-1]), map(resolve, strides[::-1]), strict=True):
        if size == 1:
            continue
        if not runs:
            runs.append(_Run(stride, size))
        elif stride == reach:
            runs[-1].extent *= size
        else:
            runs[-1].is_cut_off = (
                is_plural(size) and is_plural(inner_size) and differs(stride, reach, Allowance.ALL)
            )
            runs.append(_Run(stride, runs[-1].extent * size))
        inner_size, reach = size, stride * size
    return runs
