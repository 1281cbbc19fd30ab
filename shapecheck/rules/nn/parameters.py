"""The parameters that the constructors of layers make, and the checks on their sizes."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import items, require_at_least, setting, truth
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.bounds import at_least
from shapecheck.tensors.dtypes import ANY_FLOAT, DType
from shapecheck.tensors.facts import divides, divisible, doubt, note_axis, resolve
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Lead, Many, Unknown


@rule("_shapecheck.parameter")
def parameter(dtype: object, *sizes: object) -> Tensor:
    if not isinstance(dtype, DType):
        dtype = scope().default_dtype if dtype is None else ANY_FLOAT
    runs = [place for place, size in enumerate(sizes) if isinstance(size, Many)]
    dims = (Lead(), *map(_size, sizes[runs[-1] + 1 :])) if runs else tuple(map(_size, sizes))
    tensor = Tensor(dims, dtype)
    tensor.is_registered = True
    return tensor


@rule("_shapecheck.parameter_if")
def parameter_if(wanted: object, dtype: object, *sizes: object) -> Tensor | Unknown | None:
    """A parameter that a flag such as `bias=` may leave out."""
    present = truth(wanted)
    return Unknown() if present is None else parameter(dtype, *sizes) if present else None


@rule("_shapecheck.lazy_size")
def lazy_size() -> Size:
    """The size that a lazy layer takes from its first input, which may be empty."""
    return opaque(least=0)


@rule("_shapecheck.share")
def share(whole: object, parts: object, whole_name: str, parts_name: str) -> Size:
    """The size of each of several equal parts, such as the channels of a group."""
    size, count = setting(whole), setting(parts)
    if size is None or count is None:
        return opaque()
    require_at_least(count, 1, parts_name)
    if count == 1:
        return size
    note_axis(size)
    _note_positive(count)
    was_open = divisible(size, count) is None and at_least(size, 1)
    require(
        divides(count, size),
        codes.LAYER_SETUP,
        lambda: (
            f"{whole_name}={show_size(size)} is not divisible by {parts_name}={show_size(count)}"
        ),
    )
    each = resolve(size) // resolve(count)
    if was_open and divisible(size, count):
        _note_positive(each)
        doubt(each)  # nobody chose this number, and one channel to a group is common
    return each


@rule("_shapecheck.filters")
def filters(
    dtype: object,
    in_channels: object,
    out_channels: object,
    groups: object,
    transposed: bool,
    kernel_size: object,
) -> Tensor:
    """The weight of a convolution."""
    each_in = share(_size(in_channels), groups, "in_channels", "groups")
    each_out = share(_size(out_channels), groups, "out_channels", "groups")
    channels = (in_channels, each_out) if transposed else (out_channels, each_in)
    kernel = items(kernel_size)
    weight = parameter(dtype, *channels, *([Many()] if kernel is None else kernel))
    for size in weight.known_tail[2:]:
        _note_positive(size)
        doubt(size)  # a kernel of size 1 is as ordinary as any other
    return weight


def _note_positive(size: Size) -> None:
    """No working layer has zero groups, heads or kernel elements."""
    if isinstance(size, Poly) and size.symbol is not None and not size.symbol.least:
        scope().bound(size.symbol, "least", 1)


def _size(value: object) -> Size:
    if isinstance(value, float):
        refuse(
            codes.INVALID_ARGUMENT,
            f"a layer's size must be an integer, not the float {value}",
            "divide with // instead of /, or convert with int()",
        )
    size = setting(value)
    require_at_least(size, 0, "a layer's size")
    return opaque() if size is None else size
