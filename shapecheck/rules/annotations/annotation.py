"""An annotation such as `Float[Tensor, "*batch tokens width"]`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from shapecheck.findings import codes
from shapecheck.rules.annotations.axes import Axis, MalformedError, parse_axis
from shapecheck.rules.annotations.dtype_classes import DTYPE_CLASSES, common_dtype, may_admit
from shapecheck.rules.annotations.runs import Run, merge_runs
from shapecheck.rules.require import ViolationError, refuse, require, warn
from shapecheck.tensors.bounds import is_open_to_caller
from shapecheck.tensors.facts import agree, differs, equal, is_plural, resolve
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS
from shapecheck.tensors.sizes import Size, Source, opaque, symbol, symbols_in
from shapecheck.tensors.tensor import Dims, Tensor, resolve_dims, show_dims, show_size
from shapecheck.tensors.unknowns import Lead

# What each axis name stands for within one call: a size, or under `*name` a Run.
Names = dict[str, object]


@dataclass(frozen=True)
class Annotation:
    dtype_class: str
    dtypes: frozenset[str]
    text: str
    axes: tuple[Axis, ...]
    is_numpy: bool

    def __str__(self) -> str:
        return f'{self.dtype_class}[{"ndarray" if self.is_numpy else "Tensor"}, "{self.text}"]'

    def instantiate(self, names: Names) -> Tensor:
        """The most general argument that fits."""
        dims: list[Size | Lead] = []
        for axis in self.axes:
            more = _new_run(axis, names) if axis.variadic else (_new_size(axis, names),)
            if dims and more and isinstance(more[0], Lead):
                # Only the axes after an unknown run can be tracked.
                dims = [Lead(), *more[1:]]
            else:
                dims += more
        return Tensor(dims, common_dtype(self.dtypes), ASSUMED_CONTIGUOUS, is_numpy=self.is_numpy)

    def check(self, tensor: Tensor, names: Names, *, declared: bool = False) -> None:
        """Refuse a tensor that surely does not fit; otherwise it fits from now on.

        `declared` says that `names` came from `instantiate`, so that two different names are
        meant to be two different sizes.
        """
        require(
            may_admit(self.dtypes, tensor.dtype),
            codes.ANNOTATION_MISMATCH,
            lambda: f"{tensor.name} is {tensor.dtype} but is annotated {self}",
            "convert it with .to(dtype), or correct the annotation",
        )
        pairs, run = self._align(tensor)
        swap = self._swap_warning(tensor, pairs, names) if declared else None
        bound = names.copy()
        for axis, size in pairs:
            self._check_size(tensor, axis, size, bound)
        if run is not None:
            self._check_run(tensor, *run, bound)
        names.update(bound)
        if swap is not None:
            warn(swap)

    def _align(self, tensor: Tensor) -> tuple[list[tuple[Axis, Size]], tuple[Axis, Dims] | None]:
        """Each single axis with its size, and the variadic one with its sizes, where known."""
        place = next((place for place, axis in enumerate(self.axes) if axis.variadic), None)
        if place is None:
            if not tensor.has_rank(len(self.axes)):
                self._refuse(tensor, f"the rank must be {len(self.axes)}")
            return list(zip(self.axes, tensor.shape, strict=True)), None
        before, after = self.axes[:place], self.axes[place + 1 :]
        if not tensor.has_at_least(len(before) + len(after)):
            self._refuse(tensor, f"the rank must be at least {len(before) + len(after)}")
        sizes, dims = tensor.known_tail, tensor.dims
        last = list(zip(after, sizes[len(sizes) - len(after) :], strict=True))
        if before and tensor.rank is None:
            return last, None
        run = self.axes[place], dims[place : len(dims) - len(after)]
        return [*zip(before, sizes, strict=False), *last], run

    def _check_size(self, tensor: Tensor, axis: Axis, size: Size, names: Names) -> None:
        expected = axis.size(names)
        may_be_exempt = axis.broadcastable and equal(size, 1) is not False
        if expected is None:
            if axis.name is not None and not may_be_exempt:
                names[axis.name] = size
            return
        if may_be_exempt:
            fits = not (is_plural(size) and differs(size, expected))
        else:
            fits = agree(size, expected)
        if not fits:
            wanted = show_size(expected)
            if axis.name not in (None, wanted):
                wanted = f"{axis.name} = {wanted}"
            self._refuse(tensor, f"a size of {show_size(size)} stands where {wanted} is expected")

    def _check_run(self, tensor: Tensor, axis: Axis, dims: Dims, names: Names) -> None:
        if axis.name is None:
            return
        key, run = f"*{axis.name}", Run(dims, axis.broadcastable)
        earlier = names.get(key)
        if isinstance(earlier, Run):
            merged = merge_runs(earlier, run)
            if merged is None:
                wanted = show_dims(resolve_dims(earlier.dims))
                self._refuse(tensor, f"{key} is {show_dims(dims)} here but {wanted} elsewhere")
            run = merged
        names[key] = run

    def _swap_warning(
        self, tensor: Tensor, pairs: list[tuple[Axis, Size]], names: Names
    ) -> ViolationError | None:
        found, wanted = [], []
        for axis, size in pairs:
            expected = None if axis.broadcastable else axis.size(names)
            if expected is not None and not equal(size, expected):
                found.append(resolve(size))
                wanted.append(resolve(expected))
        symbols = [part for size in found for part in symbols_in(size)]
        if not found or Counter(found) != Counter(wanted):
            return None
        if not all(map(is_open_to_caller, symbols)):
            return None
        return ViolationError(
            codes.ANNOTATION_MISMATCH,
            f"{tensor} has the axes of {self} in another order, "
            f"which fits only if {' and '.join(map(show_size, wanted))} are equal",
            "transpose it, or correct the annotation",
        )

    def _refuse(self, tensor: Tensor, reason: str) -> NoReturn:
        refuse(
            codes.ANNOTATION_MISMATCH,
            f"{tensor} does not match {self}: {reason}",
            "give it the annotated shape, or correct the annotation",
        )


@lru_cache(maxsize=4096)
def parse_annotation(dtype_class: str, text: str, is_numpy: bool) -> Annotation | None:
    """None if jaxtyping has no such dtype class or refuses the shape string."""
    words = text.split()
    try:
        axes = tuple(map(parse_axis, words))
    except MalformedError:
        return None
    dtypes = DTYPE_CLASSES.get(dtype_class, frozenset())
    return _if_valid(Annotation(dtype_class, dtypes, " ".join(words), axes, is_numpy))


def nested(outer: Annotation, inner: Annotation) -> Annotation | None:
    """`Float[Image, "batch"]`: the outer axes come first, and both dtype classes apply."""
    narrower = outer if outer.dtypes < inner.dtypes else inner
    text = f"{outer.text} {inner.text}".strip()
    dtypes, axes = outer.dtypes & inner.dtypes, outer.axes + inner.axes
    return _if_valid(Annotation(narrower.dtype_class, dtypes, text, axes, inner.is_numpy))


def _if_valid(annotation: Annotation) -> Annotation | None:
    runs = sum(axis.variadic for axis in annotation.axes)
    return annotation if annotation.dtypes and runs <= 1 else None


def _new_size(axis: Axis, names: Names) -> Size:
    if axis.broadcastable:
        return opaque()
    if axis.name is not None and axis.name not in names:
        names[axis.name] = symbol(axis.name, Source.AXIS)
    size = axis.size(names)
    return opaque() if size is None else size


def _new_run(axis: Axis, names: Names) -> Dims:
    if axis.broadcastable:
        return (Lead(),)
    earlier = names.get(f"*{axis.name}") if axis.name else None
    if isinstance(earlier, Run) and not earlier.broadcastable:
        return resolve_dims(earlier.dims)
    dims = (Lead(Source.AXIS),)
    if axis.name:
        names[f"*{axis.name}"] = Run(dims, broadcastable=False)
    return dims
