"""The abstract tensor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from shapecheck.certainty.causes import Loss
from shapecheck.tensors.devices import ANY_DEVICE, for_tensor
from shapecheck.tensors.dtypes import ANY_DTYPE, Device, DType
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import (
    ASSUMED_CONTIGUOUS,
    CONTIGUOUS,
    OPAQUE,
    Layout,
    Shape,
    Strides,
    is_row_major,
    layout_of,
    row_major,
)
from shapecheck.tensors.marks import Marks
from shapecheck.tensors.pools import Pool
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, Source, product, symbols_in
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

Dims = tuple[Size | Lead, ...]


class Tensor:
    """An immutable description of a torch tensor or a NumPy array.

    `dims` may start with a `Lead`, and then the rank is unknown. `values` holds the least and the
    greatest element of an integer tensor, both of which occur in it. `elements` are those of a
    short vector of constants, with which code often computes its sizes.
    """

    __slots__ = (
        "_dims",
        "device",
        "dtype",
        "elements",
        "is_numpy",
        "is_registered",
        "layout",
        "loss",
        "marks",
        "origin",
        "pool",
        "reordered_at",
        "requires_grad",
        "values",
    )

    def __init__(
        self,
        dims: Sequence[Size | Lead],
        dtype: DType,
        layout: Layout = CONTIGUOUS,
        values: tuple[int, int] | None = None,
        is_numpy: bool = False,
        device: Device = ANY_DEVICE,
    ) -> None:
        self._dims = tuple(dims)
        self.dtype = dtype
        self.layout = layout
        self.values = values
        self.elements: tuple[float, ...] | None = None
        self.pool: Pool | None = None  # what its labels or ids are drawn from
        self.is_numpy = is_numpy
        self.device = device
        self.requires_grad = False  # true only where it surely does
        self.is_registered = False  # a parameter or buffer, which its module converts
        self.loss: Loss | None = None  # why its shape is not wholly known
        self.marks: Marks | None = None
        self.origin: Any = None  # the interpreter's record of where the shape was made
        self.reordered_at: Any = None  # and of where the layout stopped being contiguous

    @property
    def has_contents(self) -> bool:
        """Whether anything is claimed that a write would make false."""
        return bool(self.values or self.elements)

    @property
    def ends(self) -> tuple[int, int] | None:
        """The least and the greatest value that it holds, or that it is drawn from."""
        span = self.pool.span if self.pool else None
        return self.values or (span and (span.low, span.high))

    @property
    def dims(self) -> Dims:
        dims = self._dims
        return resolve_dims(dims) if dims and type(dims[0]) is Lead else dims

    @property
    def rank(self) -> int | None:
        dims = self.dims
        return None if dims and type(dims[0]) is Lead else len(dims)

    @property
    def shape(self) -> Shape:
        """The sizes. If the rank is unknown, the calling rule ends with an unknown result."""
        dims = self.dims
        if dims and type(dims[0]) is Lead:
            raise UndecidedError
        return cast("Shape", dims)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def numel(self) -> Size:
        return product(self.shape)

    @property
    def known_tail(self) -> Shape:
        """The last sizes, as far as they are known."""
        return cast("Shape", self.dims[self.rank is None :])

    def has_rank(self, rank: int) -> bool:
        """False if the rank is surely another; otherwise it is this one from now on."""
        dims = self.dims
        if not dims or not isinstance(dims[0], Lead):
            return len(dims) == rank
        if len(dims) - 1 <= rank:
            scope().learn(dims[0], tuple(map(dims[0].axis, range(rank + 1 - len(dims)))))
        return len(dims) - 1 <= rank

    def has_at_least(self, rank: int) -> bool:
        """False if the rank is surely lower; otherwise `known_tail` has that many sizes."""
        dims = self.dims
        if not dims or not isinstance(dims[0], Lead):
            return len(dims) >= rank
        if len(dims) - 1 < rank:
            axes = (dims[0].new_axis() for _ in range(rank + 1 - len(dims)))
            scope().learn(dims[0], (Lead(dims[0].source, dims[0].first_axes), *axes))
        return True

    @property
    def stride_options(self) -> tuple[Strides, ...]:
        """The strides that the tensor may have; none if they are opaque."""
        if self.rank is None:
            return ()
        options = self.layout.options
        return (row_major(self.shape),) if options is None else options

    @property
    def contiguous(self) -> bool | None:
        if self.layout.assumed:
            return None
        if self.layout.options is None:
            return True
        answers = (is_row_major(self.shape, strides) for strides in self.stride_options)
        first = next(answers, None)
        return first if first is None or all(other is first for other in answers) else None

    def new(
        self,
        dims: Sequence[Size | Lead] | None = None,
        dtype: DType | None = None,
        layout: Layout = CONTIGUOUS,
    ) -> Tensor:
        """A freshly computed tensor, with this one's shape and dtype unless others are given."""
        dims = self.dims if dims is None else dims
        return Tensor(dims, dtype or self.dtype, layout, None, self.is_numpy, self.device)

    def viewed(
        self, shape: Shape, restride: Callable[[Strides], Iterable[Size]], keeps_all: bool = False
    ) -> Tensor:
        """A view of this tensor. `keeps_all` says that it leaves no element out."""
        options = (tuple(restride(strides)) for strides in self.stride_options)
        layout = layout_of(shape, *options, assumed=self.layout.assumed)
        values = self.values if keeps_all and 0 not in shape else None
        return Tensor(shape, self.dtype, layout, values, self.is_numpy, self.device)

    def copy(self) -> Tensor:
        copy = Tensor(self._dims, self.dtype, self.layout, self.values, self.is_numpy, self.device)
        copy.requires_grad, copy.pool = self.requires_grad, self.pool
        return copy

    def placed(self, device: Device, requires_grad: bool) -> Tensor:
        """The same in all else."""
        copy = Tensor(self._dims, self.dtype, self.layout, self.values, self.is_numpy, device)
        copy.requires_grad, copy.is_registered = requires_grad, self.is_registered
        copy.elements, copy.pool, copy.loss = self.elements, self.pool, self.loss
        copy.origin, copy.reordered_at = self.origin, self.reordered_at
        return copy

    @property
    def name(self) -> str:
        name = scope().name_of(self)
        return f"`{name}`" if name else "an array" if self.is_numpy else "a tensor"

    def __str__(self) -> str:
        """For messages: the user's name for the tensor, and its shape."""
        return f"{self.name} of shape {show_dims(self.dims)}"

    def __repr__(self) -> str:
        return f"Tensor({self._dims}, {self.dtype}, {self.layout})"


class TorchSize(tuple[Size | Lead, ...]):
    """A `torch.Size`."""

    __slots__ = ()


def resolve_dims(dims: Dims) -> Dims:
    known = scope().known
    while dims and dims[0] in known and type(dims[0]) is Lead:
        dims = known[dims[0]] + dims[1:]
    return dims


def unknown_tensor(dtype: DType = ANY_DTYPE, layout: Layout = OPAQUE) -> Tensor:
    return Tensor((Lead(),), dtype, layout)


def tensor_behind(value: Unknown) -> Tensor:
    """The tensor that an unknown value is, if it is one."""
    if value.tensor is None:
        if value.from_caller:
            value.tensor = Tensor((Lead(Source.AXIS),), ANY_DTYPE, ASSUMED_CONTIGUOUS)
        else:
            value.tensor = unknown_tensor(value.cast_to)
        value.tensor.loss, value.tensor.device = value.loss, for_tensor(value.device)
    return value.tensor


def spell_size(size: Size | Lead) -> str:
    """A size in the user's own names, or as the constant that it has been found to be."""
    if not isinstance(size, Poly):
        return str(size)
    resolved, text = resolve(size), str(size)
    return str(resolved) if isinstance(resolved, int) or "?" in text else text


def show_size(size: Size | Lead) -> str:
    """For messages, where a nameless size is called after a tensor that has it."""
    text = spell_size(size)
    if "?" not in text or not isinstance(size, Poly):
        return text
    resolved = resolve(size)
    nameless = [part for part in symbols_in(resolved) if part.name is None]
    for part in nameless:
        part.name = scope().name_of_size(part)
    text = str(resolved)
    for part in nameless:
        part.name = None
    return text


def show_dims(dims: Sequence[Size | Lead]) -> str:
    return f"({', '.join(map(show_size, dims))}{',' * (len(dims) == 1)})"
