"""Reading and assigning `x[index]`, for tensors and for NumPy arrays."""

from __future__ import annotations

from dataclasses import dataclass, field

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims, require_expandable
from shapecheck.rules.indexing.items import Item, Mask, Positions, axes_taken, items_of, sliced
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_same_dtype
from shapecheck.rules.views.parts import require_inside
from shapecheck.tensors.dtypes import INT64
from shapecheck.tensors.facts import agree, equal, is_plural
from shapecheck.tensors.layout import OPAQUE, Layout, Strides
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, UndecidedError


@rule("__getitem__")
def getitem(input: Tensor, index: object) -> Tensor:
    try:
        return _Selection.of(input, items_of(input, index)).result()
    except UndecidedError:
        return input.new((Lead(),), layout=OPAQUE)


@rule("__setitem__", form=Form.IN_PLACE)
def setitem(input: Tensor, index: object, value: object) -> Tensor:
    selection = _Selection.of(input, items_of(input, index))
    place = selection.result()
    if isinstance(value, Tensor) and 0 not in place.known_tail:
        require_assignable(value, place.dims)
        is_advanced = any(picker.known_tail for picker in selection.pickers)
        if is_advanced and not input.is_numpy and any(map(is_plural, value.known_tail)):
            require_same_dtype(input, value)
    return input


def require_assignable(value: Tensor, place: Dims) -> None:
    """The value broadcasts to the place, once its surplus leading axes of size 1 are dropped."""
    surplus = len(value.known_tail) - len(place)
    if surplus > 0 and not any(isinstance(size, Lead) for size in place):
        require(
            all(agree(size, 1) for size in value.known_tail[:surplus]),
            codes.IN_PLACE_SHAPE,
            lambda: f"{value} has too many axes for a place of shape {show_dims(place)}",
        )
        if not all(equal(size, 1) for size in value.known_tail[:surplus]):
            return
        value = value.new(value.known_tail[surplus:])
    require_expandable(value, place)


@dataclass(frozen=True, slots=True)
class _Axis:
    size: Size | Lead
    source: int | None = None  # the input's axis that it runs along
    step: Size = 1


@dataclass
class _Selection:
    """The axes that basic indexing leaves, and the index tensors that pick among the rest."""

    input: Tensor
    axes: list[_Axis] = field(default_factory=list)
    pickers: list[Tensor] = field(default_factory=list)
    places: set[int] = field(default_factory=set)  # where, among `axes`, the pickers stand
    ranges: list[tuple[int, Size, Tensor]] = field(default_factory=list)
    has_mask: bool = False
    is_apart: bool = False

    @classmethod
    def of(cls, input: Tensor, items: list[Item]) -> _Selection:
        selection = cls(input)
        taken = sum(map(axes_taken, items))
        require(
            input.has_at_least(taken),
            codes.INDEX_RANK,
            lambda: f"too many indices for {input}: they take {taken} axes",
        )
        if sum(item is Ellipsis for item in items) > 1:
            raise UndecidedError
        if not any(item is Ellipsis for item in items):
            items = [*items, Ellipsis]
        sizes = _sizes_to_index(input, items)
        ints_pick = input.is_numpy and any(isinstance(item, Positions | Mask) for item in items)
        picking, axis = [], 0
        for number, item in enumerate(items):
            count = len(sizes) - taken if item is Ellipsis else axes_taken(item)
            if isinstance(item, Positions | Mask) or (ints_pick and isinstance(item, int | Poly)):
                picking.append(number)
                selection.places.add(len(selection.axes))
            selection._take(item, axis, sizes[axis : axis + count])
            axis += count
        is_split = bool(picking) and picking[-1] - picking[0] >= len(picking)
        selection.is_apart = is_split if input.is_numpy else len(selection.places) > 1
        return selection

    def _take(self, item: Item, axis: int, dims: Dims) -> None:
        sizes = [size for size in dims if not isinstance(size, Lead)]
        if item is None:
            self.axes.append(_Axis(1))
        elif isinstance(item, slice):
            length, step = sliced(self.input, sizes[0], item)
            self.axes.append(_Axis(length, axis, step))
        elif isinstance(item, Mask):
            require(
                0 in item.tensor.shape or all(map(agree, item.tensor.shape, sizes)),
                codes.MASK_SHAPE,
                lambda: f"as a mask, {item.tensor} does not match {self.input} from dim {axis} on",
                "a mask needs exactly the sizes of the axes that it selects from",
            )
            self.pickers.append(Tensor((opaque(least=0),), INT64))
            self.has_mask = True
        elif isinstance(item, Positions):
            self.pickers.append(item.tensor)
            self.ranges.append((axis, sizes[0], item.tensor))
        elif isinstance(item, int | Poly):
            require_inside(self.input, axis, sizes[0], item)
        else:
            self.axes += [_Axis(size, axis + offset) for offset, size in enumerate(dims)]

    def result(self) -> Tensor:
        return self._picked() if self.pickers else self._viewed()

    def _viewed(self) -> Tensor:
        input = self.input
        view = input.new(_with_one_lead([axis.size for axis in self.axes]), layout=OPAQUE)
        kept = [axis.size for axis in self.axes if axis.source is not None]
        is_whole = tuple(kept) == input.dims and all(axis.step == 1 for axis in self.axes)
        if input.rank is None:
            layout = input.layout if is_whole and input.layout.options is None else OPAQUE
            return view.new(layout=layout)

        def restride(old: Strides) -> Strides:
            strides: list[Size] = []
            reach: Size = 1
            for axis, size in zip(reversed(self.axes), reversed(view.shape), strict=True):
                strides.append(reach if axis.source is None else old[axis.source] * axis.step)
                reach = strides[-1] * size
            return tuple(reversed(strides))

        return input.viewed(view.shape, restride, keeps_all=is_whole)

    def _picked(self) -> Tensor:
        pickers, block = self.pickers, self.pickers[0].dims
        for picker in pickers[1:]:
            block = broadcast_dims(
                block,
                picker.dims,
                lambda: "the indices, " + " and ".join(map(str, pickers)),
                codes.INDEX_SIZE,
            )
        if len(pickers) > 1:
            if any(picker.rank is None and not picker.known_tail for picker in pickers):
                raise UndecidedError  # a 0-d index is a plain integer, and takes no place
            sizes = {size for picker in pickers for size in picker.dims}
            block = tuple(s if s in sizes or isinstance(s, Lead) else opaque(0) for s in block)
        dims = [axis.size for axis in self.axes]
        place = 0 if self.is_apart else min(self.places)
        dims[place:place] = block
        known = [size for size in dims if not isinstance(size, Lead)]
        if not self.has_mask and all(is_plural(s) or equal(s, 0) is False for s in known):
            for axis, size, index in self.ranges:
                for end in index.values or ():
                    require_inside(self.input, axis, size, end)
        return self.input.new(_with_one_lead(dims), layout=self._picked_layout())

    def _picked_layout(self) -> Layout:
        """The result follows the strides of the source and of the indices."""
        tensors = (self.input, *self.pickers)
        is_plain = all(tensor.layout.options is None for tensor in tensors)
        may_be_view = all(not picker.known_tail for picker in self.pickers)
        if not is_plain or may_be_view or self.is_apart or self.input.is_numpy:
            return OPAQUE
        return next((t.layout for t in tensors if t.layout.assumed), self.input.layout)


def _sizes_to_index(input: Tensor, items: list[Item]) -> Dims:
    """With an unknown rank, the sizes that items before the `...` meet are unknown too."""
    before = next(number for number, item in enumerate(items) if item is Ellipsis)
    count = sum(map(axes_taken, items[:before]))
    if input.rank is not None or count == 0:
        return input.dims
    return (*(opaque() for _ in range(count)), Lead(), *input.known_tail[count:])


def _with_one_lead(dims: list[Size | Lead]) -> Dims:
    last = max((place for place, size in enumerate(dims) if isinstance(size, Lead)), default=0)
    return (Lead(), *dims[last + 1 :]) if last else tuple(dims)
