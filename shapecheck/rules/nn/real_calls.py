"""The real layers that the private rules stand for, so that torch can confirm a finding."""

from __future__ import annotations

from shapecheck.rules.replay.expressions import real_call, source
from shapecheck.tensors.tensor import Tensor


def _call(callee: str, *args: object, **kwargs: object) -> str:
    named = (f"{name}={source(value)}" for name, value in kwargs.items())
    return f"{callee}({', '.join([*map(source, args), *named])})"


def _layer(name: str, *args: object, **kwargs: object) -> str:
    return _call(f"torch.nn.{name}", *args, **kwargs)


def _tensor_or_none(value: object) -> Tensor | None:
    return value if isinstance(value, Tensor) else None


@real_call("_shapecheck.parameter")
def _parameter(dtype: object, *sizes: object) -> str:
    return _call("torch.empty", sizes)


@real_call("_shapecheck.parameter_if")
def _parameter_if(wanted: object, dtype: object, *sizes: object) -> str:
    return _parameter(dtype, *sizes)


@real_call("_shapecheck.share")
def _share(whole: object, parts: object, whole_name: str, parts_name: str) -> str:
    name = "GroupNorm" if parts_name == "num_groups" else "MultiheadAttention"
    return _layer(name, **{whole_name: whole, parts_name: parts})


@real_call("_shapecheck.padding_index")
def _padding_index(padding_idx: object, num_embeddings: object) -> str:
    return _layer("Embedding", num_embeddings, 1, padding_idx)


@real_call("_shapecheck.filters")
def _filters(
    dtype: object, inputs: object, outputs: object, groups: object, transposed: bool, kernel: object
) -> str:
    return _layer(f"Conv{'Transpose' * transposed}2d", inputs, outputs, kernel, groups=groups)


@real_call("_shapecheck.conv_transpose_to")
def _conv_transpose_to(
    input: Tensor,
    output_size: object,
    spatial: int,
    weight: Tensor,
    bias: object,
    stride: object,
    padding: object,
    groups: int,
    dilation: object,
) -> str:
    inputs, each, *kernel = weight.shape
    settings = {"groups": groups, "dilation": dilation, "dtype": weight.dtype}
    layer = _layer(
        f"ConvTranspose{spatial}d", inputs, each * groups, kernel, stride, padding, **settings
    )
    return _call(layer, input, output_size)


@real_call("_shapecheck.batch_norm")
def _batch_norm(
    input: Tensor,
    ranks: tuple[int, ...] | None,
    mean: object,
    var: object,
    weight: object,
    bias: object,
    training: object,
) -> str:
    if ranks and input.ndim not in ranks:
        return _call(_layer(f"BatchNorm{ranks[-1] - 2}d", 1), input)
    parameters = map(_tensor_or_none, (mean, var, weight, bias))
    return _call("torch.nn.functional.batch_norm", input, *parameters, training is True)


@real_call("_shapecheck.instance_norm")
def _instance_norm(
    input: Tensor, spatial: int, mean: object, weight: object, use_input_stats: object
) -> str:
    parameter = _tensor_or_none(weight) or _tensor_or_none(mean)
    layer = _layer(
        f"InstanceNorm{spatial}d",
        parameter.numel if parameter else 1,
        affine=isinstance(weight, Tensor),
        track_running_stats=isinstance(mean, Tensor),
        dtype=parameter.dtype if parameter else None,
    )
    return _call(_call(f"{layer}.train", use_input_stats is True), input)


@real_call("_shapecheck.attention")
def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    widths: tuple[object, object, object],
    num_heads: object,
    out_weight: Tensor,
    batch_first: object,
    added_keys: object,
    key_padding_mask: object,
    need_weights: object,
    attn_mask: object,
    average_attn_weights: object,
    is_causal: object,
) -> str:
    embed_dim, kdim, vdim = widths
    settings = {"batch_first": batch_first is True, "dtype": out_weight.dtype}
    layer = _layer("MultiheadAttention", embed_dim, num_heads, kdim=kdim, vdim=vdim, **settings)
    masks = _tensor_or_none(key_padding_mask), _tensor_or_none(attn_mask)
    return _call(layer, query, key, value, masks[0], need_weights is True, masks[1])


@real_call("_shapecheck.recurrent")
def _recurrent(
    input: Tensor,
    hx: object,
    weight: Tensor,
    mode: str,
    hidden_size: object,
    num_layers: object,
    bidirectional: object,
    batch_first: object,
    proj_size: object,
) -> str:
    settings = {"bidirectional": bool(bidirectional), "batch_first": bool(batch_first)}
    projection = {"proj_size": proj_size} if proj_size else {}
    name = mode if mode in ("LSTM", "GRU") else "RNN"
    sizes = weight.shape[-1], hidden_size, num_layers
    return _call(_layer(name, *sizes, dtype=weight.dtype, **settings, **projection), input, hx)


@real_call("_shapecheck.cell")
def _cell(input: Tensor, hx: object, weight: Tensor, hidden_size: object, is_lstm: bool) -> str:
    name = "LSTMCell" if is_lstm else "GRUCell" if weight.shape[0] != hidden_size else "RNNCell"
    return _call(_layer(name, weight.shape[-1], hidden_size, dtype=weight.dtype), input, hx)


@real_call("_shapecheck.pack")
def _pack(input: Tensor, lengths: object, batch_first: object, enforce_sorted: object) -> str:
    if isinstance(lengths, Tensor):
        lengths = Tensor(lengths.dims, lengths.dtype, values=(1, 1))
    return _call(
        "torch.nn.utils.rnn.pack_padded_sequence",
        input,
        lengths,
        batch_first,
        enforce_sorted is True,
    )
