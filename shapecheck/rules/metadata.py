"""Questions about a tensor: its sizes, strides and dtype, and the values that wrap it."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.placement.operands import device_of
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axis_of, require
from shapecheck.tensors.devices import CALLERS
from shapecheck.tensors.dtypes import Device, DType, Kind
from shapecheck.tensors.facts import agree, resolve
from shapecheck.tensors.sizes import Size, Source, opaque
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Element, Lead, Many, Number, UndecidedError, Unknown

MAX_LISTED_ELEMENTS = 64

_INITIALIZERS = (
    "uniform_ normal_ trunc_normal_ constant_ ones_ zeros_ eye_ dirac_ xavier_uniform_ "
    "xavier_normal_ kaiming_uniform_ kaiming_normal_ orthogonal_ sparse_"
)


class Rank(Number):
    """The rank of a tensor, while that is unknown."""

    __slots__ = ("of",)

    def __init__(self, of: Tensor) -> None:
        lead = of.dims[0]
        super().__init__(Kind.INTEGER, None, isinstance(lead, Lead) and lead.source is Source.AXIS)
        self.of = of


@rule("Tensor.shape", form=Form.ATTRIBUTE)
@rule("Tensor.size")
def shape(input: Tensor) -> TorchSize:
    return TorchSize(input.dims)


@rule("Tensor.size")
def size(input: Tensor, dim: int) -> Size:
    lead = input.dims[0] if input.dims else None
    if isinstance(lead, Lead):
        if dim >= 0:
            return lead.axis(dim, len(input.known_tail))
        return input.has_at_least(-dim) and input.known_tail[dim]
    _require_an_axis(input)
    return input.shape[axis_of(input, dim)]


@rule("Tensor.__len__")
def length(input: Tensor) -> Size:
    return size(input, 0)


@rule("Tensor.ndim", form=Form.ATTRIBUTE)
@rule("Tensor.dim Tensor.ndimension")
def ndim(input: Tensor) -> int | Rank:
    return Rank(input) if input.rank is None else input.rank


@rule("numel Tensor.nelement")
def numel(input: Tensor) -> Size:
    return opaque(least=0) if input.rank is None else input.numel


@rule("Tensor.stride")
def stride(input: Tensor, dim: int | None = None) -> Size | tuple[Size, ...]:
    options = input.stride_options
    is_known = len(options) == 1 and not input.layout.assumed
    strides = tuple(
        options[0][axis] if is_known and resolve(size) not in (0, 1) else opaque(least=0)
        for axis, size in enumerate(input.shape)
    )
    if dim is None:
        return strides
    _require_an_axis(input)
    return strides[axis_of(input, dim)]


@rule("Tensor.is_contiguous")
def is_contiguous(input: Tensor) -> bool | Unknown:
    return Number(Kind.BOOL) if input.contiguous is None else input.contiguous


@rule("Tensor.dtype", form=Form.ATTRIBUTE)
def dtype(input: Tensor) -> DType:
    return input.dtype


@rule("Tensor.device", form=Form.ATTRIBUTE)
def device(input: Tensor) -> Device:
    return device_of(input)


@rule("Tensor.is_cuda", form=Form.ATTRIBUTE)
def is_cuda(input: Tensor) -> bool | Unknown:
    device = device_of(input)
    return Unknown() if device.kind is None or device is CALLERS else device.kind == "cuda"


@rule("is_floating_point")
def is_floating_point(input: Tensor) -> bool | Unknown:
    return Number(Kind.BOOL) if input.dtype.kind is None else input.dtype.kind is Kind.FLOAT


@rule("is_complex")
def is_complex(input: Tensor) -> bool | Unknown:
    return Number(Kind.BOOL) if input.dtype.kind is None else input.dtype.kind is Kind.COMPLEX


@rule("Tensor.item")
def item(input: Tensor) -> int | Number:
    require(
        all(agree(size, 1) for size in input.known_tail),
        codes.ELEMENT_COUNT,
        lambda: f"item() needs exactly one element, but got {input}",
        "reduce it first, as with .mean() or .sum(), or use .tolist()",
    )
    return Element(input.dtype.kind)


@rule("Tensor.tolist")
def tolist(input: Tensor) -> object:
    def listed(sizes: tuple[Size, ...]) -> object:
        if not sizes:
            return Element(input.dtype.kind)
        count = resolve(sizes[0])
        if len(sizes) == 1 and isinstance(count, int) and count <= MAX_LISTED_ELEMENTS:
            return [Element(input.dtype.kind) for _ in range(count)]
        return [Many(lambda: Element(input.dtype.kind)) if len(sizes) == 1 else Many()]

    return list(input.elements) if input.elements else listed(input.shape)


@rule("Tensor.data", form=Form.ATTRIBUTE)
def contents(input: Tensor) -> Tensor:
    return input.copy()


@rule("torch.nn.Parameter torch.nn.Buffer")
def registered(data: Tensor, requires_grad: object = True, *, persistent: object = True) -> Tensor:
    if data.is_numpy:
        raise UndecidedError
    tensor = data.new(layout=data.layout)
    tensor.is_registered = True
    return tensor


@rule(" ".join(f"torch.nn.init.{name}" for name in _INITIALIZERS.split()), form=Form.IN_PLACE)
def initialized(tensor: Tensor, *settings: object, **named: object) -> Tensor:
    return tensor


def _require_an_axis(input: Tensor) -> None:
    require(input.ndim > 0, codes.AXIS_OUT_OF_RANGE, lambda: f"{input} has no axes")
