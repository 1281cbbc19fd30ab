"""Copies of a tensor in another dtype, on another device or in another memory format."""

from __future__ import annotations

from shapecheck.rules.broadcasting import require_expandable, require_no_overlap
from shapecheck.rules.creation.arguments import chosen_dtype, dtype_of_type, require_differentiable
from shapecheck.rules.elementwise.ternary import require_fill_value
from shapecheck.rules.memory_formats import layout_if_maybe_copied, layout_of_copy
from shapecheck.rules.registry import Form, rule
from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    BY_NAME,
    INT8,
    INT64,
    UINT8,
    Device,
    DType,
    MemoryFormat,
)
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

CASTS = "bfloat16 bool cdouble cfloat chalf double float half int long short"
# With nothing to change, these return the very object that they are given.
MAY_RETURN_INPUT = frozenset(
    {"torch.as_tensor", "torch.asarray", "torch.nn.functional.dropout"}
    | {
        f"Tensor.{name}"
        for name in f"{CASTS} byte char contiguous cpu cuda to type type_as".split()
    }
)


def converted(
    input: Tensor,
    dtype: DType | None = None,
    memory_format: object = None,
    *,
    copy: bool = False,
    may_move: bool = True,
) -> Tensor:
    """The result of `to`. Without a `dtype` it keeps the tensor's own."""
    is_cast = dtype is not None and _surely_differ(dtype, input.dtype)
    is_same = dtype is None or (dtype is input.dtype and dtype.exact)
    keeps_format = memory_format is None or memory_format is MemoryFormat.PRESERVE
    if copy or is_cast:
        layout = layout_of_copy(input, memory_format)
    elif is_same and keeps_format and not may_move:
        layout = input.layout
    elif memory_format in (MemoryFormat.CHANNELS_LAST, MemoryFormat.CHANNELS_LAST_3D) and (
        input.layout.options is None
    ):
        layout = layout_of_copy(input, memory_format)
    else:
        layout = layout_if_maybe_copied(input, memory_format)
    values = input.values if is_same or dtype is INT64 else None
    return Tensor(input.dims, dtype or input.dtype, layout, values)


def _surely_differ(left: DType, right: DType) -> bool:
    return left is not right and left.exact and right.exact


@rule("Tensor.to")
def to(
    input: Tensor,
    *args: object,
    dtype: object = None,
    device: object = None,
    other: object = None,
    tensor: object = None,
    non_blocking: object = False,
    copy: object = False,
    memory_format: object = None,
) -> Tensor:
    targets = [target for target in (*args[:2], other, tensor) if not isinstance(target, bool)]
    wanted = None if dtype is None else chosen_dtype(dtype)
    may_move = device is not None or copy is not False or len(args) > 2
    for target in targets:
        may_move = may_move or not isinstance(target, DType | None)
        if isinstance(target, DType | type):
            wanted = chosen_dtype(target)
        elif isinstance(target, Tensor):
            wanted = target.dtype
        elif wanted is None and not isinstance(target, Device | str | int | None):
            wanted = ANY_DTYPE
    return converted(input, wanted, memory_format, copy=copy is True, may_move=may_move)


@rule("Tensor.type")
def to_type(
    input: Tensor, dtype: object = None, non_blocking: object = False, memory_format: object = None
) -> Tensor | Unknown:
    if dtype is None:
        return Unknown()
    may_move = not isinstance(dtype, DType)
    return converted(input, dtype_of_type(dtype), memory_format, may_move=may_move)


@rule("Tensor.type_as")
def type_as(input: Tensor, other: Tensor) -> Tensor:
    return converted(input, other.dtype)


def _register_cast(name: str, dtype: DType) -> None:
    @rule(f"Tensor.{name}")
    def cast(input: Tensor, *, memory_format: object = None) -> Tensor:
        return converted(input, dtype, memory_format, may_move=False)


for _name in CASTS.split():
    _register_cast(_name, BY_NAME[_name])
_register_cast("byte", UINT8)
_register_cast("char", INT8)


@rule("Tensor.cpu Tensor.cuda Tensor.pin_memory")
def move(
    input: Tensor, device: object = None, non_blocking: object = False, memory_format: object = None
) -> Tensor:
    return converted(input, None, memory_format)


@rule("clone")
def clone(input: Tensor, *, memory_format: object = None) -> Tensor:
    return converted(input, None, memory_format, copy=True)


@rule("detach")
def detach(input: Tensor) -> Tensor:
    return input.copy()


@rule("detach_ Tensor.share_memory_")
def unchanged(input: Tensor) -> Tensor:
    return input


@rule("Tensor.requires_grad_")
def requires_grad_(input: Tensor, requires_grad: object = True) -> Tensor:
    require_differentiable(input, requires_grad)
    return input


@rule("Tensor.copy_", form=Form.IN_PLACE)
def copy_(input: Tensor, other: object, non_blocking: object = False) -> Tensor:
    other = other.tensor if isinstance(other, Unknown) else other
    if isinstance(other, Tensor):
        require_expandable(other, input.dims)
        require_no_overlap(input)
    return input


@rule("fill_", form=Form.IN_PLACE)
def fill_(input: Tensor, value: object) -> Tensor:
    require_fill_value(input, value)
    return input


@rule("torch.fill")
def fill(input: Tensor, value: object) -> Tensor:
    require_fill_value(input, value)
    return input.new(layout=layout_of_copy(input))


@rule("zero_", form=Form.IN_PLACE)
def zero_(input: Tensor) -> Tensor:
    return input
