"""Normalisation layers."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import (
    MaybeTensor,
    is_single,
    items,
    require_at_least,
    setting,
    tensors_among,
    truth,
)
from shapecheck.rules.nn.formats import channels_last_kept, contiguous_if_all_are, format_kept
from shapecheck.rules.nn.operands import (
    SPATIAL_AXES,
    has_rank_among,
    is_empty,
    layer_name,
    refuse_rank,
    require_channels,
    require_image,
    shared_dtype,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    axes_of,
    refuse,
    require,
    require_kind,
    require_min_rank,
    require_shape,
)
from shapecheck.tensors.dtypes import ANY_FLOAT, FLOAT32, FLOAT64, DType, Kind
from shapecheck.tensors.elementwise import elementwise_layout, to_floating
from shapecheck.tensors.facts import agree, divides, equal, learn_equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque, product
from shapecheck.tensors.tensor import Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead, UndecidedError


@rule("F.layer_norm torch.layer_norm")
def layer_norm(
    input: Tensor,
    normalized_shape: object,
    weight: MaybeTensor = None,
    bias: MaybeTensor = None,
    eps: object = None,
    cudnn_enable: object = True,
) -> Tensor:
    _require_normalized(input, normalized_shape, tensors_among(weight, bias))
    return input.new(dtype=_dtype(input, weight))


@rule("torch.native_layer_norm")
def native_layer_norm(
    input: Tensor, normalized_shape: object, weight: MaybeTensor, bias: MaybeTensor, eps: object
) -> tuple[Tensor, Tensor, Tensor]:
    result, sizes = layer_norm(input, normalized_shape, weight, bias), items(normalized_shape)
    if sizes is None:
        raise UndecidedError
    return _with_statistics(result, (*input.dims[: -len(sizes)], *[1] * len(sizes)))


@rule("F.rms_norm torch.rms_norm")
def rms_norm(
    input: Tensor, normalized_shape: object, weight: MaybeTensor = None, eps: object = None
) -> Tensor:
    _require_normalized(input, normalized_shape, tensors_among(weight))
    return input.new(layout=contiguous_if_all_are(input))


def _require_normalized(input: Tensor, normalized_shape: object, parameters: list[Tensor]) -> None:
    given = (normalized_shape,) if is_single(normalized_shape) else items(normalized_shape)
    if given is not None:
        sizes = [opaque() if (size := setting(item)) is None else size for item in given]
    elif parameters and parameters[0].rank is not None:
        sizes = list(parameters[0].shape)
    else:
        return
    require(bool(sizes), codes.INVALID_ARGUMENT, lambda: "normalized_shape is empty")
    for parameter in parameters:
        require_shape(parameter, sizes, codes.LAYER_SETUP)
    count = len(sizes)
    if input.has_at_least(count) and all(map(agree, input.known_tail[-count:], sizes)):
        return
    last = input.known_tail[-count:]
    wanted = show_size(last[0]) if len(last) == 1 else show_dims(last)
    remedy = f"build it with normalized_shape={wanted}"
    if count == 1 and (input.rank or 0) > 2 and equal(input.shape[1], sizes[0]):
        remedy = f"move the channels last with .movedim(1, -1), or {remedy}"
    refuse(
        codes.LAYER_FEATURES,
        f"{layer_name(parameters[0] if parameters else None)} takes shapes that end in "
        f"{show_dims(sizes)} but gets {input}",
        remedy if len(last) == count else None,
    )


@rule("F.batch_norm")
def batch_norm(
    input: Tensor,
    running_mean: MaybeTensor,
    running_var: MaybeTensor,
    weight: MaybeTensor = None,
    bias: MaybeTensor = None,
    training: object = False,
    momentum: object = None,
    eps: object = None,
) -> Tensor:
    result = _per_channel(input, [weight, bias, running_mean, running_var], keeps_format=True)
    if truth(training) and input.rank is not None:
        require(
            not all(equal(size, 1) for size in (input.shape[0], *input.shape[2:])),
            codes.LAYER_FEATURES,
            lambda: f"{input} has one value to a channel, too few for batch statistics",
            "call .eval() on the model for a single example, or train on larger batches",
        )
    return result


@rule("_shapecheck.batch_norm")
def batch_norm_layer(
    input: Tensor,
    ranks: object,
    running_mean: MaybeTensor,
    running_var: MaybeTensor,
    weight: MaybeTensor,
    bias: MaybeTensor,
    training: object,
) -> Tensor:
    """`F.batch_norm` in a layer that takes only some ranks."""
    allowed = [rank for rank in items(ranks) or () if isinstance(rank, int)]
    if allowed and not has_rank_among(input, allowed):
        form = f"(batch, channels, {SPATIAL_AXES[allowed[-1] - 2]})"
        refuse_rank(input, allowed, form, weight or running_mean)
    statistic = weight if isinstance(weight, Tensor) else running_mean
    if allowed == [2, 3] and input.rank is None and isinstance(statistic, Tensor):
        _learn_length_axis(input, statistic)
    return batch_norm(input, running_mean, running_var, weight, bias, training)


def _learn_length_axis(input: Tensor, statistic: Tensor) -> None:
    """If the last axis cannot hold the channels, they are the second of three."""
    if statistic.rank == 1 and equal(input.known_tail[-1], statistic.shape[0]) is False:
        input.has_rank(3)
        learn_equal(input.shape[1], statistic.shape[0])


@rule("torch.batch_norm torch.instance_norm")
def channel_norm(
    input: Tensor,
    weight: MaybeTensor,
    bias: MaybeTensor,
    running_mean: MaybeTensor,
    running_var: MaybeTensor,
    *settings: object,
    **named_settings: object,
) -> Tensor:
    return _per_channel(input, [weight, bias, running_mean, running_var])


@rule("torch.native_batch_norm")
def native_batch_norm(
    input: Tensor,
    weight: MaybeTensor,
    bias: MaybeTensor,
    running_mean: MaybeTensor,
    running_var: MaybeTensor,
    training: object,
    momentum: object,
    eps: object,
) -> tuple[Tensor, Tensor, Tensor]:
    channels = product(input.shape[1:2])
    for parameter in filter(None, (weight, bias, running_mean, running_var)):
        if not isinstance(parameter, Tensor) or not equal(parameter.numel, channels):
            raise UndecidedError  # this kernel does not check its parameters
    # Outside training, the CPU kernel saves no statistics.
    result = _per_channel(input, [])
    return _with_statistics(result, [channels if truth(training) else opaque(least=0)])


@rule("F.instance_norm")
def instance_norm(
    input: Tensor,
    running_mean: MaybeTensor = None,
    running_var: MaybeTensor = None,
    weight: MaybeTensor = None,
    bias: MaybeTensor = None,
    use_input_stats: object = True,
    momentum: object = None,
    eps: object = None,
) -> Tensor:
    result = _per_channel(input, [weight, bias, running_mean, running_var])
    if input.rank is not None:
        _require_spread(input, input.shape[2:], use_input_stats)
    return result


@rule("_shapecheck.instance_norm")
def instance_norm_layer(
    input: Tensor,
    spatial: int,
    running_mean: MaybeTensor,
    weight: MaybeTensor,
    use_input_stats: object,
) -> Tensor:
    """`F.instance_norm` in a layer that also takes an input without a batch axis."""
    require_image(input, spatial, weight or running_mean)
    result = _per_channel(input, [weight, running_mean], axis=-spatial - 1)
    _require_spread(input, input.known_tail[-spatial:], use_input_stats)
    return result


def _require_spread(input: Tensor, spatial_sizes: Sequence[Size], is_measured: object) -> None:
    require(
        not (truth(is_measured) and all(equal(size, 1) for size in spatial_sizes)),
        codes.LAYER_FEATURES,
        lambda: f"{input} has one value to a channel, too few for instance statistics",
    )


@rule("F.group_norm torch.group_norm")
def group_norm(
    input: Tensor,
    num_groups: object,
    weight: MaybeTensor = None,
    bias: MaybeTensor = None,
    eps: object = None,
    cudnn_enabled: object = True,
) -> Tensor:
    require_min_rank(input, 2, codes.LAYER_RANK)
    result = _per_channel(input, [weight, bias], "num_channels")
    groups = setting(num_groups)
    require_at_least(groups, 1, "num_groups")
    if groups is not None and input.rank is not None:
        require(
            divides(groups, input.shape[1]),
            codes.LAYER_FEATURES,
            lambda: f"the channels of {input} do not divide into {show_size(groups)} groups",
        )
    return result


@rule("torch.native_group_norm")
def native_group_norm(
    input: Tensor,
    weight: MaybeTensor,
    bias: MaybeTensor,
    N: Size,
    C: Size,
    HxW: Size,
    group: Size,
    eps: object,
) -> tuple[Tensor, Tensor, Tensor]:
    if not equal(product(input.shape[:1]), N) or not equal(input.numel, product((N, C, HxW))):
        raise UndecidedError  # versions differ on whether these sizes count
    return _with_statistics(input.new(layout=format_kept(input, input.dims)), (N, group))


def _per_channel(
    input: Tensor,
    parameters: list[MaybeTensor],
    argument: str = "num_features",
    axis: int = 1,
    keeps_format: bool = False,
) -> Tensor:
    """`parameters` starts with the weight, whose dtype alone every kernel checks."""
    for parameter in tensors_among(*parameters):
        parameter.values = None  # running statistics are updated in place
    if not is_empty(input):
        require_min_rank(input, 2, codes.LAYER_RANK)
        for parameter in tensors_among(*parameters) if input.rank or axis < 0 else ():
            if parameter.rank is not None:
                require_channels(input, axis, parameter.numel, parameter, argument)
    kept = channels_last_kept(input, input.dims) if keeps_format else None
    layout = kept or format_kept(input, input.dims, axis % max(len(input.dims), 2))
    return input.new(dtype=_dtype(input, *parameters[:1]), layout=layout)


def _dtype(input: Tensor, weight: MaybeTensor = None) -> DType:
    """A float32 weight also serves a half-precision input."""
    dtype = shared_dtype(input, weight)
    return ANY_FLOAT if dtype is FLOAT32 and input.dtype is not FLOAT32 else dtype


def _with_statistics(result: Tensor, dims: Sequence[Size | Lead]) -> tuple[Tensor, Tensor, Tensor]:
    """Devices differ on the precision in which they keep the statistics of a half tensor."""
    dtype = result.dtype if result.dtype in (FLOAT32, FLOAT64) else ANY_FLOAT
    return result, Tensor(dims, dtype), Tensor(dims, dtype)


@rule("F.local_response_norm")
def local_response_norm(
    input: Tensor, size: object, alpha: object = None, beta: object = None, k: object = None
) -> Tensor:
    require_min_rank(input, 3, codes.LAYER_RANK)
    dtype = input.dtype if is_empty(input) else to_floating(input.dtype)
    return input.new(dtype=dtype, layout=contiguous_if_all_are(input))


@rule("F.normalize")
def normalize(input: Tensor, p: object = 2.0, dim: object = 1, eps: object = None) -> Tensor:
    require_kind(input, Kind.FLOAT, Kind.COMPLEX)
    given = (dim,) if isinstance(dim, int) else items(dim) or ()
    if input.rank is not None:
        axes_of(input, [axis for axis in given if isinstance(axis, int)])
    is_expanded = any(0 in strides for strides in input.layout.options or ())
    return input.new(layout=OPAQUE if is_expanded else elementwise_layout(input.dims, [input]))
