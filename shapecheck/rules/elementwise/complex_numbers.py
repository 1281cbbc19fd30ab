"""Building complex tensors, and taking them apart."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import pointwise
from shapecheck.rules.elementwise.operands import contiguous_if_all_are
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_kind, require_min_rank, require_same_dtype
from shapecheck.tensors.dtypes import Kind, to_complex, to_real
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.facts import agree, differs, divisible, is_plural
from shapecheck.tensors.layout import OPAQUE, Shape, Strides
from shapecheck.tensors.tensor import Tensor


@rule("torch.complex", out="exact")
def from_parts(real: Tensor, imag: Tensor) -> Tensor:
    require_kind(real, Kind.FLOAT)
    require_kind(imag, Kind.FLOAT)
    return pointwise(real, imag, dtype=to_complex(require_same_dtype(real, imag)))


@rule("torch.polar", out="exact")
def polar(abs: Tensor, angle: Tensor) -> Tensor:
    return from_parts(abs, angle)


@rule("angle")
def angle(input: Tensor) -> Tensor:
    dtype = to_real(to_floating(input.dtype))
    return input.new(dtype=dtype, layout=contiguous_if_all_are(input))


@rule("torch.real")
@rule("Tensor.real", form=Form.ATTRIBUTE)
def real(input: Tensor) -> Tensor:
    if input.dtype.kind is None:
        return input.new(layout=OPAQUE)
    return imag(input) if input.dtype.kind is Kind.COMPLEX else input


@rule("torch.imag")
@rule("Tensor.imag", form=Form.ATTRIBUTE)
def imag(input: Tensor) -> Tensor:
    require_kind(input, Kind.COMPLEX)
    if input.rank is None:
        return input.new(dtype=to_real(input.dtype), layout=OPAQUE)
    part = input.viewed(input.shape, lambda strides: (2 * stride for stride in strides))
    return part.new(dtype=to_real(input.dtype), layout=part.layout)


@rule("conj conj_physical resolve_conj resolve_neg")
def conjugate(input: Tensor) -> Tensor:
    # For complex numbers some of these copy, which closes the gaps.
    is_plain = input.dtype.kind in (Kind.BOOL, Kind.INTEGER, Kind.FLOAT)
    return input.new(layout=input.layout if is_plain else contiguous_if_all_are(input))


@rule("torch.view_as_real")
def view_as_real(input: Tensor) -> Tensor:
    require_kind(input, Kind.COMPLEX)
    dtype = to_real(to_complex(input.dtype))
    if input.rank is None:
        return input.new((*input.dims, 2), dtype, contiguous_if_all_are(input))
    pairs = input.viewed((*input.shape, 2), lambda strides: (*(2 * s for s in strides), 1))
    return pairs.new(dtype=dtype, layout=pairs.layout)


@rule("torch.view_as_complex")
def view_as_complex(input: Tensor) -> Tensor:
    require_kind(input, Kind.FLOAT)
    require_min_rank(input, 1)
    require(
        agree(input.known_tail[-1], 2),
        codes.SIZE_MISMATCH,
        lambda: f"the last size of {input} must be 2, for the real and the imaginary part",
        "pair the elements first, with .reshape(*shape[:-1], -1, 2)",
    )
    dtype = to_complex(input.dtype)
    if input.rank is None:
        return input.new(input.dims[:-1], dtype, contiguous_if_all_are(input))
    if input.layout.options and not input.layout.assumed:
        require(
            not all(_splits_pairs(input.shape, strides) for strides in input.layout.options),
            codes.VIEW_STRIDES,
            lambda: f"the pairs of {input} do not lie side by side in memory",
            "call .contiguous() first",
        )
    whole = input.viewed(input.shape[:-1], lambda strides: (s // 2 for s in strides[:-1]))
    return whole.new(dtype=dtype, layout=whole.layout)


def _splits_pairs(shape: Shape, strides: Strides) -> bool:
    outer = zip(shape[:-1], strides[:-1], strict=True)
    return differs(strides[-1], 1) or any(
        is_plural(size) and divisible(stride, 2) is False for size, stride in outer
    )
