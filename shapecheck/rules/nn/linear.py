"""Linear and bilinear layers."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.nn.arguments import MaybeTensor
from shapecheck.rules.nn.formats import contiguous_if_all_are
from shapecheck.rules.nn.operands import (
    counted,
    has_rank_among,
    in_role,
    layer_name,
    require_same_precision,
    shared_dtype,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_min_rank, require_rank, require_shape
from shapecheck.tensors.dtypes import either_dtype, promote
from shapecheck.tensors.facts import agree, equal
from shapecheck.tensors.sizes import Size, product
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import UndecidedError


def require_features(
    input: Tensor, wanted: Size, layer: object, argument: str = "in_features"
) -> None:
    require_min_rank(input, 1, codes.PRODUCT_RANK)
    features = input.known_tail[-1]
    if not agree(features, wanted):
        refuse(
            codes.INNER_SIZE,
            f"{layer_name(layer)} takes {counted(wanted, 'feature')} "
            f"but {input} has {show_size(features)}",
            _features_help(input, wanted, argument),
        )


def _features_help(input: Tensor, wanted: Size, argument: str) -> str:
    tail = input.known_tail
    offset = 0 if input.rank is not None else -len(tail)
    for start in reversed(range(len(tail) - 1)):
        if equal(product(tail[start:]), wanted):
            return f"the last axes hold that many together: use .flatten({start + offset}) first"
    rebuild = f"build it with {argument}={show_size(tail[-1])}"
    for axis in reversed(range(int(len(tail) > 2), len(tail) - 1)):
        if equal(tail[axis], wanted):
            return f"move the features last with .transpose({axis + offset}, -1), or {rebuild}"
    return f"the layer takes {counted(wanted, 'feature')} and gets {show_size(tail[-1])}: {rebuild}"


@rule("F.linear")
def linear(input: Tensor, weight: Tensor, bias: MaybeTensor = None) -> Tensor:
    require(
        has_rank_among(weight, (1, 2)),
        codes.PRODUCT_RANK,
        lambda: f"{weight} must have shape (out_features, in_features)",
    )
    require_features(input, weight.known_tail[-1], weight)
    dtype = shared_dtype(input, weight)
    require_same_precision(input, weight)
    if weight.rank is None:
        return unknown_tensor(dtype)
    result = Tensor((*input.dims[:-1], *weight.shape[:-1]), dtype)
    return _add_bias(result, bias, input) if isinstance(bias, Tensor) else result


def _add_bias(result: Tensor, bias: Tensor, input: Tensor) -> Tensor:
    """Some kernels fuse the bias and need its dtype to match; the others add it in place."""
    if input.rank == 2:
        shared_dtype(input, bias)
    elif bias.dtype is not result.dtype and bias.dtype.kind is not None:
        result = result.new(dtype=either_dtype(result.dtype, promote(result.dtype, bias.dtype)))
    if bias.rank is not None and bias.dims != result.dims[-1:]:
        if bias.rank > 1 and input.rank != 2:
            raise UndecidedError
        broadcast_dims(
            result.dims,
            bias.dims,
            lambda: f"{in_role('product', result)} and {bias}",
            codes.LAYER_SETUP,
        )
    return result


@rule("F.bilinear torch.bilinear")
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: MaybeTensor = None) -> Tensor:
    require_rank(weight, 3, codes.PRODUCT_RANK)
    out_features, first, second = weight.shape
    require_features(input1, first, weight, "in1_features")
    require_features(input2, second, weight, "in2_features")
    ranked, other = (input2, input1) if input1.rank is None else (input1, input2)
    require(
        (ranked.rank is None or other.has_rank(ranked.rank))
        and all(map(agree, input1.known_tail[-2::-1], input2.known_tail[-2::-1])),
        codes.BATCH_SIZE,
        lambda: f"{input1} and {input2} must agree on all axes but the last",
    )
    if isinstance(bias, Tensor) and bias.rank == 1:
        require_shape(bias, [out_features], codes.LAYER_SETUP)
    elif bias is not None:
        raise UndecidedError  # a bias of another rank broadcasts
    shared_dtype(input2, weight)
    dtype = shared_dtype(input1, weight, bias)
    return Tensor((*ranked.dims[:-1], out_features), dtype, contiguous_if_all_are(input1, input2))
