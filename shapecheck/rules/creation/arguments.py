"""Reading the sizes and dtypes that constructors are given."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import WIDTH_IS_NUMBER
from shapecheck.findings import codes
from shapecheck.rules.require import refuse, require
from shapecheck.tensors import dtypes
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import at_most
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_size
from shapecheck.tensors.unknowns import Lead, Many, Number, UndecidedError, Unknown

_PYTHON_TYPES = {bool: dtypes.BOOL, int: dtypes.INT64, float: dtypes.FLOAT64}
LEGACY_TYPES = {
    f"{module}.{name}Tensor": dtype
    for module in ("torch", "torch.cuda")
    for name, dtype in {
        "BFloat16": dtypes.BFLOAT16,
        "Bool": dtypes.BOOL,
        "Byte": dtypes.UINT8,
        "Char": dtypes.INT8,
        "Double": dtypes.FLOAT64,
        "Float": dtypes.FLOAT32,
        "Half": dtypes.FLOAT16,
        "Int": dtypes.INT32,
        "Long": dtypes.INT64,
        "Short": dtypes.INT16,
    }.items()
}


def chosen_dtype(dtype: object, otherwise: DType | None = None) -> DType:
    """What `dtype=` asks for: if it is None then `otherwise`, or else the default dtype."""
    if dtype is None:
        return otherwise or scope().default_dtype
    if isinstance(dtype, type):
        return _PYTHON_TYPES.get(dtype, ANY_DTYPE)
    return dtype if isinstance(dtype, DType) else ANY_DTYPE


def dtype_of_type(tensor_type: object) -> DType:
    """The dtype meant by a dtype, or by the name of a class such as `torch.LongTensor`."""
    if isinstance(tensor_type, str):
        return LEGACY_TYPES.get(tensor_type, ANY_DTYPE)
    return chosen_dtype(tensor_type)


def as_scalar(value: object) -> Scalar:
    if isinstance(value, bool | int | float | complex | Poly | Number):
        return value
    if isinstance(value, Tensor):
        return Number(value.dtype.kind)
    return Number(value.kind if isinstance(value, Unknown) else None)


def as_size(value: object) -> Size:
    """A count of elements, which cannot be negative."""
    if isinstance(value, int | Poly):
        require(
            at_most(0, value),
            codes.INVALID_ARGUMENT,
            lambda: f"a size cannot be negative, but this one is {show_size(value)}",
        )
        return int(value) if isinstance(value, int) else value
    if isinstance(value, Unknown):
        return value.as_size()
    if isinstance(value, Tensor):
        return opaque(least=0)
    if isinstance(value, float):
        refuse(
            codes.INVALID_ARGUMENT,
            f"a size must be an integer, but this one is {value}",
            "divide with // instead of /",
        )
    raise UndecidedError


def as_dims(size: object) -> Dims:
    """A shape given as one sequence."""
    if not isinstance(size, tuple | list):
        return (Lead(),)
    dims: list[Size | Lead] = []
    for item in size:
        if isinstance(item, Many):
            dims = [item if isinstance(item, Lead) and not dims else Lead()]
        else:
            dims.append(as_size(item))
    return tuple(dims)


def spread_dims(sizes: Sequence[object]) -> Dims:
    """A shape given either as one sequence or as separate arguments."""
    if not sizes:
        raise UndecidedError
    return as_dims(sizes if len(sizes) > 1 or is_one_size(sizes[0]) else sizes[0])


def is_one_size(value: object) -> bool:
    if isinstance(value, Unknown):
        is_named = value.from_caller and conventions.is_width(value.name or "")
        return value.is_number or (is_named and assume(WIDTH_IS_NUMBER))
    if isinstance(value, Tensor):
        return value.rank == 0
    return isinstance(value, int | float | Poly | Many)


def require_differentiable(tensor: Tensor, requires_grad: object) -> Tensor:
    require(
        requires_grad is not True or tensor.dtype.kind not in (Kind.BOOL, Kind.INTEGER),
        codes.DTYPE_UNSUPPORTED,
        lambda: f"{tensor.name} is {tensor.dtype}, so it cannot require gradients",
        "give it a floating-point dtype",
    )
    return tensor
