"""What layers require of their inputs and parameters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NoReturn

from shapecheck.certainty import assumptions
from shapecheck.certainty.assumptions import EVERY_VALUE_DRAWN
from shapecheck.findings import codes
from shapecheck.findings.codes import Code
from shapecheck.rules.require import refuse
from shapecheck.tensors.dtypes import AUTOCAST, FLOAT64, DType, Kind, dtypes_clash
from shapecheck.tensors.facts import agree, equal, exceeds
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import Size, Source, symbols_in
from shapecheck.tensors.tensor import Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead

SPATIAL_AXES = ("", "length", "height, width", "depth, height, width")
PARAMETER_SUFFIX = re.compile(r"(\.out_proj)?\.(_?weight\w*|bias|running_mean|running_var)$")


def layer_name(parameter: object) -> str:
    """What the user's code calls the layer that owns this parameter."""
    name = scope().name_of(parameter) if isinstance(parameter, Tensor) else None
    return f"`{PARAMETER_SUFFIX.sub('', name)}`" if name else "the layer"


def in_role(role: str, tensor: Tensor) -> str:
    """For messages: "the key `k` of shape (2, 3)", with the name only if it has one."""
    return (
        f"the {role} {tensor}"
        if scope().name_of(tensor)
        else f"the {role} of shape {show_dims(tensor.dims)}"
    )


def counted(size: Size, noun: str) -> str:
    return f"{show_size(size)} {noun}{'' if equal(size, 1) else 's'}"


def is_empty(*tensors: Tensor) -> bool:
    """Kernels return early on empty operands, before most of their checks."""
    return any(0 in tensor.dims for tensor in tensors)


def is_from_caller(tensor: Tensor) -> bool:
    """Whether the rank is unknown because no caller is in sight."""
    dims = tensor.dims
    return bool(dims) and isinstance(dims[0], Lead) and dims[0].source is Source.AXIS


def has_rank_among(tensor: Tensor, ranks: Sequence[int]) -> bool:
    """False if the rank is surely none of these. What they have in common is learned."""
    if tensor.rank is not None:
        return tensor.rank in ranks
    possible = [rank for rank in ranks if rank >= len(tensor.known_tail)]
    if len(possible) == 1:
        return tensor.has_rank(possible[0])
    return bool(possible) and tensor.has_at_least(min(possible))


def require_batch_or_single(
    input: Tensor, rank: int, axes: str, layer: object = None, usually_batched: bool = True
) -> None:
    """Require `rank` axes, which `axes` names, or one more in front for the batch."""
    if usually_batched and is_from_caller(input) and assume(assumptions.BATCHED_INPUT):
        for batch in symbols_in(input.shape[0]) if input.has_rank(rank + 1) else ():
            batch.is_batch = True
    if not has_rank_among(input, (rank, rank + 1)):
        refuse_rank(input, (rank, rank + 1), f"(batch, {axes})", layer)


def require_image(
    input: Tensor, spatial: int, layer: object = None, usually_batched: bool = True
) -> None:
    axes = f"channels, {SPATIAL_AXES[spatial]}"
    require_batch_or_single(input, spatial + 1, axes, layer, usually_batched)


def refuse_rank(input: Tensor, ranks: Sequence[int], form: str, layer: object = None) -> NoReturn:
    too_few = input.rank is not None and input.rank < min(ranks)
    remedy = "add the missing axis with .unsqueeze" if too_few else "drop or merge the extra axes"
    refuse(
        codes.LAYER_RANK,
        f"{layer_name(layer)} takes {' or '.join(map(str, ranks))} axes but gets {input}",
        f"it expects {form}: {remedy}",
    )


def require_channels(input: Tensor, axis: int, wanted: Size, layer: object, argument: str) -> None:
    """Require `wanted` channels on `axis`. `argument` is the one that sets this in a layer."""
    channels = input.known_tail[axis]
    if agree(channels, wanted):
        return
    tail = input.known_tail
    remedy = f"build it with {argument}={show_size(channels)}"
    if equal(tail[-1], wanted) and axis % len(tail) != len(tail) - 1:
        place = axis + len(tail) if axis < 0 and input.rank is not None else axis
        remedy = f"if the channels are on the last axis, move them with .movedim(-1, {place})"
    refuse(
        codes.LAYER_FEATURES,
        f"{layer_name(layer)} takes {counted(wanted, 'channel')} "
        f"but {input} has {show_size(channels)}",
        remedy,
    )


def shared_dtype(input: Tensor, *parameters: object) -> DType:
    """The dtype that a layer's input must share with its parameters, as far as it is known."""
    dtype = input.dtype
    for parameter in parameters:
        if not isinstance(parameter, Tensor) or parameter.dtype is dtype:
            continue
        if dtypes_clash(input.dtype, parameter.dtype) and not is_empty(input, parameter):
            wanted = parameter.dtype
            exact = f".to(torch.{wanted})" if wanted.exact else ".float()"
            hint = "; NumPy makes float64 by default" if input.dtype is FLOAT64 else ""
            refuse(
                codes.DTYPE_MISMATCH,
                f"{input.name} is {input.dtype} but {layer_name(parameter)} holds {wanted}",
                f"convert the input with {exact}{hint}",
            )
        if dtype.kind is None:
            dtype = parameter.dtype
    return dtype


def require_same_precision(input: Tensor, weight: Tensor) -> None:
    """Only autocast lets float32 meet float16 or bfloat16 in a product."""
    is_mixed = input.dtype is not weight.dtype and {input.dtype, weight.dtype} <= {*AUTOCAST}
    if (
        is_mixed
        and not (is_empty(input, weight) or scope().may_autocast())
        and assume(assumptions.NO_AUTOCAST)
    ):
        refuse(
            codes.DTYPE_MISMATCH,
            f"{input.name} is {input.dtype} but {layer_name(weight)} holds {weight.dtype}",
            f"convert the input with .to(torch.{weight.dtype}), or call it under torch.autocast",
        )


def require_integer_indices(
    indices: Tensor, *allowed: DType, code: Code = codes.INDEX_DTYPE
) -> None:
    dtype = indices.dtype
    if dtype.kind not in (None, Kind.INTEGER) or (dtype.exact and dtype not in allowed):
        refuse(
            code,
            f"{indices.name} is {dtype} but must hold {allowed[0]} indices",
            "convert it with .long()",
        )


def require_indices_below(indices: Tensor, count: Size, what: str, ignored: object = None) -> None:
    """Require that the values, where the source shows them, count among `count` things."""
    if ignored is not None and not isinstance(ignored, int):
        return
    is_sure = bool(indices.values or (indices.pool and indices.pool.is_whole))
    for value in indices.ends or ():
        if value == ignored or not (value < 0 or exceeds(value + 1, count)):
            continue
        if is_sure or assume(EVERY_VALUE_DRAWN):
            holds = "holds" if is_sure else "can hold"
            refuse(
                codes.INDEX_VALUE,
                f"{indices.name} {holds} {value} but there are only {show_size(count)} {what}",
                f"the values must lie between 0 and {show_size(count - 1)}",
            )
