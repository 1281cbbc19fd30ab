"""What the elementwise rules share about their operands."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast, pointwise
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.dtypes import BOOL, DType, Kind
from shapecheck.tensors.elementwise import Operand, result_dtype, scalar_kind
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS, CONTIGUOUS, OPAQUE, Layout
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown


def kind_of(operand: Operand) -> Kind | None:
    return operand.dtype.kind if isinstance(operand, Tensor) else scalar_kind(operand)


def combined(*operands: Operand, dtype: DType | None = None) -> Tensor:
    """As `pointwise`, for several operands that are first converted to a common dtype."""
    first = operands[0]
    if len(operands) == 2 and type(first) is Tensor and _decides_alone(first, operands[1]):
        return Tensor(first.dims, dtype or first.dtype, first.layout)
    result = pointwise(*operands, dtype=dtype)
    tensors = [operand for operand in operands if isinstance(operand, Tensor)]
    has_ties = 1 in result.dims  # the strides of such an axis count, and a copy changes them
    expanded = [t for t in tensors if t.layout.options and (has_ties or _is_expanded(t))]
    if expanded and sum(tensor.rank != 0 for tensor in tensors) > 1:
        # The CPU converts by copying, which gives an expanded operand a say in the layout.
        common = result_dtype(*operands) if dtype is BOOL else result.dtype
        is_overruled = tensors[0].layout.options is None and tensors[0].dims == result.dims
        if not is_overruled and not (common.exact and all(t.dtype is common for t in expanded)):
            result.layout = OPAQUE
    return result


def _decides_alone(tensor: Tensor, other: Operand) -> bool:
    """The commonest cases, worth a short cut: a residual sum, and scaling by a number."""
    if tensor.layout.options is not None:
        return False
    if type(other) is Tensor:
        is_plain = other.layout.options is None
        return is_plain and other.dtype is tensor.dtype and other.dims == tensor.dims
    return tensor.dtype.kind is Kind.FLOAT and type(other) in (int, float)


def _is_expanded(tensor: Tensor) -> bool:
    return any(0 in strides for strides in tensor.layout.options or ())


def python_operator(
    names: str, check: Callable[[Operand, Operand], Tensor], inplace: bool = False
) -> None:
    """Register `check` for operators such as `+`, whose other operand may come from NumPy."""

    @rule(names, inplace=inplace)
    def operator(input: Operand, other: Operand) -> Tensor | Unknown:
        if (type(input) is Tensor and input.is_numpy) or (type(other) is Tensor and other.is_numpy):
            # NumPy takes over, by its own rules, and even `+=` then makes a new object.
            broadcast(input, other)
            return Unknown()
        return check(input, other)


def contiguous_if_all_are(*operands: Operand) -> Layout:
    """The layout of a result that is computed in several steps, which differ between devices."""
    layouts = [operand.layout for operand in operands if isinstance(operand, Tensor)]
    if any(layout.options is not None for layout in layouts):
        return OPAQUE
    return ASSUMED_CONTIGUOUS if any(layout.assumed for layout in layouts) else CONTIGUOUS


def require_real(*operands: Operand) -> None:
    for operand in operands:
        if (
            isinstance(operand, Tensor)
            and kind_of(operand) is Kind.COMPLEX
            and 0 not in operand.dims
        ):
            refuse(
                codes.DTYPE_UNSUPPORTED,
                f"{operand.name} is {operand.dtype}, and this operation takes only real numbers",
                "take .abs(), .real or .imag first",
            )


def require_not_bool(tensor: Tensor, help: str = "convert it with .long() or .float()") -> None:
    require(
        tensor.dtype.kind is not Kind.BOOL,
        codes.DTYPE_UNSUPPORTED,
        lambda: f"{tensor.name} is bool, and this operation takes only numbers",
        help,
    )


def require_floating(tensor: Tensor) -> None:
    require(
        tensor.dtype.kind not in (Kind.BOOL, Kind.INTEGER),
        codes.DTYPE_UNSUPPORTED,
        lambda: f"{tensor.name} is {tensor.dtype}, and this operation needs floating-point numbers",
        "convert it with .float()",
    )


def require_single_value(value: object, role: str) -> None:
    """Require a number, or a tensor with no axes."""
    if isinstance(value, Tensor) and value.known_tail:
        refuse(
            codes.TENSOR_RANK,
            f"{role} must be a number or a tensor without axes, not {value}",
        )
