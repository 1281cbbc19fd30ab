"""Stand-ins for values that the source does not fix."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecheck.certainty.causes import Loss
from shapecheck.tensors.bounds import at_least
from shapecheck.tensors.devices import ANY_DEVICE
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind
from shapecheck.tensors.sizes import Size, Source, next_birth, symbol

if TYPE_CHECKING:
    from shapecheck.tensors.tensor import Tensor


class Unknown:
    """Any value. It has identity, so that each use of it sees the same size or tensor."""

    __slots__ = ("_size", "cast_to", "device", "from_caller", "loss", "name", "tensor")

    def __init__(
        self, name: str | None = None, from_caller: bool = False, loss: Loss | None = None
    ) -> None:
        self.name = name
        self.loss = loss
        self.from_caller = from_caller
        self.tensor: Tensor | None = None
        self.cast_to: DType = ANY_DTYPE  # its dtype, should it be a tensor or an array
        self.device = ANY_DEVICE  # and its device
        self._size: Size | None = None

    @property
    def is_size(self) -> bool:
        """Whether it has served as the size of an axis, and so is an integer."""
        return self._size is not None and at_least(self._size, 0)

    @property
    def is_number(self) -> bool:
        return self.is_size

    @property
    def kind(self) -> Kind | None:
        """The kind of number, where that is known."""
        return None

    def as_size(self) -> Size:
        if self._size is None:
            source = Source.PARAMETER if self.from_caller else Source.OPAQUE
            self._size = symbol(self.name, source, least=None, loss=self.loss)
        return self._size

    def __repr__(self) -> str:
        return self.name or "?"


class Number(Unknown):
    """A Python number of unknown value."""

    __slots__ = ("_kind",)

    def __init__(
        self, kind: Kind | None = None, name: str | None = None, from_caller: bool = False
    ) -> None:
        super().__init__(name, from_caller)
        self._kind = kind

    @property
    def is_number(self) -> bool:
        return True

    @property
    def kind(self) -> Kind | None:
        return self._kind

    def become(self, size: Size) -> None:
        """Say which integer a number is, right after making it."""
        self._size = size


class Element(Number):
    """A number that was read out of a tensor."""

    __slots__ = ()


class Many:
    """Inside a tuple or list, a run of any number of elements, each like `element()`."""

    __slots__ = ("conditional", "element")

    def __init__(self, element: Callable[[], object] = Unknown, conditional: bool = False) -> None:
        self.element = element
        self.conditional = conditional  # a branch decides whether the run is there at all


class Lead(Many):
    """The unknown run of axes at the front of a shape whose rank is unknown."""

    __slots__ = ("birth", "first_axes", "source")

    def __init__(
        self, source: Source = Source.OPAQUE, first_axes: dict[int, Size] | None = None
    ) -> None:
        super().__init__(self.new_axis)
        self.birth = next_birth()
        self.source = source
        self.first_axes = {} if first_axes is None else first_axes

    def axis(self, position: int, tail: int = 0) -> Size:
        """The size at a position counted from the front, taking the run to reach that far.

        Before a `tail` of several axes, as a convolution leaves, it may well be a batch alone.
        """
        if position and tail > 1:
            return symbol(None, Source.OPAQUE)
        if position not in self.first_axes:
            self.first_axes[position] = self.new_axis()
        return self.first_axes[position]

    def new_axis(self) -> Size:
        return symbol(None, self.source)

    def __repr__(self) -> str:
        return "..."


class UndecidedError(Exception):
    """A rule needs something that is unknown. Its result is then unknown, and nothing is said."""


class Record(Unknown):
    """A dict with names for keys, where a rule expects numbers."""

    __slots__ = ()
