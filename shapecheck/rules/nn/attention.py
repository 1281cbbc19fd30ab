"""Scaled dot-product attention and multi-head attention."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims, require_expandable
from shapecheck.rules.nn.arguments import MaybeTensor, setting, truth
from shapecheck.rules.nn.linear import require_features
from shapecheck.rules.nn.operands import in_role, is_empty, require_batch_or_single, shared_dtype
from shapecheck.rules.nn.parameters import share
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_min_rank, require_same_dtype
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import agree, divisible, equal
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, show_size, unknown_tensor
from shapecheck.tensors.unknowns import Lead, Unknown

Attended = tuple[Tensor, Tensor | Unknown | None]


@rule("F.scaled_dot_product_attention")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: MaybeTensor = None,
    dropout_p: object = 0.0,
    is_causal: object = False,
    scale: object = None,
    enable_gqa: object = False,
) -> Tensor:
    for operand in (query, key, value):
        require_min_rank(operand, 2, codes.ATTENTION_SHAPE)
    dtype = require_same_dtype(query, key, value)
    if is_empty(query, key, value):
        return unknown_tensor(dtype)
    (length, width), (count, key_width) = query.known_tail[-2:], key.known_tail[-2:]
    require(
        agree(width, key_width),
        codes.ATTENTION_SHAPE,
        lambda: f"{in_role('query', query)} and {in_role('key', key)} differ in their last size",
        "both are (batch, heads, length, width), with one width",
    )
    # The fused CPU kernel, which needs one width throughout, does not compare the lengths.
    may_be_fused = query.rank in (3, 4, None) and equal(width, value.known_tail[-1]) is not False
    require(
        may_be_fused or agree(count, value.known_tail[-2]),
        codes.ATTENTION_SHAPE,
        lambda: f"{in_role('key', key)} and {in_role('value', value)} differ in length, at dim -2",
    )
    grouped = truth(enable_gqa)
    scored = _batch_with(query.dims[:-2], query, key, grouped)
    if isinstance(attn_mask, Tensor):
        _require_mask_dtype(attn_mask)
        require_expandable(attn_mask, (*scored, length, count), codes.ATTENTION_SHAPE)
    batch = _batch_with(scored, query, value, grouped)
    return Tensor((*batch, length, value.known_tail[-1]), dtype, OPAQUE)


def _batch_with(batch: Dims, query: Tensor, other: Tensor, grouped: bool | None) -> Dims:
    """Broadcast the leading axes. With grouping, one head may serve several of the query's."""
    dims = other.dims[:-2]
    if grouped is not False and dims != batch and dims and batch:
        if min(len(query.known_tail), len(other.known_tail)) < 3:
            return (Lead(),)
        heads, shared = query.known_tail[-3], other.known_tail[-3]
        require(
            not grouped or divisible(heads, shared),
            codes.ATTENTION_SHAPE,
            lambda: f"the heads of {other} do not divide those of {query}",
        )
        is_spread = not grouped and equal(heads, 1) is not False and not equal(heads, shared)
        dims = (*dims[:-1], opaque() if is_spread else heads)
    return broadcast_dims(
        batch, dims, lambda: f"the batch and heads of {query} and {other}", codes.ATTENTION_SHAPE
    )


def _require_mask_dtype(mask: Tensor) -> None:
    require(
        mask.dtype.kind is not Kind.INTEGER,
        codes.DTYPE_UNSUPPORTED,
        lambda: f"{mask.name}, the mask, is {mask.dtype} but must be bool or floating-point",
        "convert it with .bool()",
    )


@rule("_shapecheck.attention")
def multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    widths: Sequence[object],
    num_heads: object,
    out_weight: Tensor,
    batch_first: object,
    added_keys: object,
    key_padding_mask: MaybeTensor,
    need_weights: object,
    attn_mask: MaybeTensor,
    average_attn_weights: object,
    is_causal: object,
) -> Attended:
    """`nn.MultiheadAttention`. `widths` holds the features of query, key and value."""
    operands = (query, key, value)
    for operand, width, name in zip(operands, widths, ("embed_dim", "kdim", "vdim"), strict=True):
        require_batch_or_single(operand, 2, "length, features", out_weight, usually_batched=False)
        if (features := setting(width)) is not None:
            require_features(operand, features, out_weight, name)
    rank = query.rank or key.rank or value.rank
    require(
        rank is None or all(operand.has_rank(rank) for operand in operands),
        codes.ATTENTION_SHAPE,
        lambda: f"{query}, {key} and {value} must all have a batch axis, or all have none",
    )
    require(
        all(map(agree, key.known_tail[-2::-1], value.known_tail[-2::-1])),
        codes.ATTENTION_SHAPE,
        lambda: (
            f"{in_role('key', key)} and {in_role('value', value)} differ in batch size or length"
        ),
    )
    dtype, *_ = (shared_dtype(operand, out_weight) for operand in operands)
    first = False if rank == 2 else truth(batch_first)
    width = out_weight.shape[0] if out_weight.has_rank(2) else opaque()
    result = Tensor((*query.dims[:-1], width), dtype, CONTIGUOUS if first is False else OPAQUE)
    wanted, averaged = truth(need_weights), truth(average_attn_weights)
    weights: Tensor | Unknown = unknown_tensor(dtype)
    if rank is not None and first is not None:
        batch, length, count = _sequence_sizes(query, key, first)
        heads, added = setting(num_heads) or opaque(), setting(added_keys)
        if isinstance(key_padding_mask, Tensor):
            _require_mask(key_padding_mask, "key_padding_mask", [(*batch, count)], first)
        may_be_hint = truth(is_causal) is not False and not isinstance(key_padding_mask, Tensor)
        if isinstance(attn_mask, Tensor) and not (may_be_hint and not wanted):
            shapes = [(length, count), (heads * batch[0] if batch else heads, length, count)]
            _require_mask(attn_mask, "attn_mask", shapes, first or not batch)
        if averaged is not None:
            keys = opaque() if added is None else count + added
            weights = Tensor((*batch, *[heads] * (not averaged), length, keys), dtype)
    return result, Unknown() if wanted is None else weights if wanted else None


def _sequence_sizes(query: Tensor, key: Tensor, first: bool) -> tuple[tuple[Size, ...], Size, Size]:
    """The batch axis if there is one, and the lengths of the query and the key."""
    if query.ndim == 2:
        return (), query.shape[0], key.shape[0]
    batch = query.shape[not first]
    if not agree(batch, key.shape[not first]):
        refuse(
            codes.ATTENTION_SHAPE,
            f"{in_role('query', query)} has a batch of {show_size(batch)} "
            f"but {in_role('key', key)} has one of {show_size(key.shape[not first])}",
            _order_help(first),
        )
    return (batch,), query.shape[first], key.shape[first]


def _order_help(first: bool) -> str | None:
    return None if first else "inputs are (length, batch, features) unless batch_first=True"


def _require_mask(mask: Tensor, name: str, shapes: list[tuple[Size, ...]], first: bool) -> None:
    _require_mask_dtype(mask)
    if mask.rank is None and len(shapes) > 1:
        return
    require(
        any(mask.has_rank(len(shape)) and all(map(agree, mask.shape, shape)) for shape in shapes),
        codes.ATTENTION_SHAPE,
        lambda: f"{name} must have shape {' or '.join(map(show_dims, shapes))} but is {mask}",
        _order_help(first),
    )


@rule("F.multi_head_attention_forward")
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: object,
    num_heads: object,
    in_proj_weight: object,
    in_proj_bias: object,
    bias_k: object,
    bias_v: object,
    add_zero_attn: object,
    dropout_p: object,
    out_proj_weight: Tensor,
    out_proj_bias: object,
    training: object = True,
    key_padding_mask: MaybeTensor = None,
    need_weights: object = True,
    attn_mask: MaybeTensor = None,
    use_separate_proj_weight: object = False,
    q_proj_weight: object = None,
    k_proj_weight: object = None,
    v_proj_weight: object = None,
    static_k: object = None,
    static_v: object = None,
    average_attn_weights: object = True,
    is_causal: object = False,
) -> Attended:
    share(embed_dim_to_check, num_heads, "embed_dim", "num_heads")
    separate = truth(use_separate_proj_weight)
    widths = [embed_dim_to_check] * 3
    if separate is not False:
        widths[1:] = (
            weight.shape[1]
            if separate and isinstance(weight, Tensor) and weight.rank == 2
            else None
            for weight in (k_proj_weight, v_proj_weight)
        )
    zero, is_static = truth(add_zero_attn), static_k is not None or static_v is not None
    is_counted = zero is not None and not is_static and not isinstance(bias_k, Unknown)
    return multi_head_attention(
        query,
        key,
        value,
        widths,
        num_heads,
        out_proj_weight,
        batch_first=False,
        added_keys=bool(zero) + (bias_k is not None) if is_counted else None,
        key_padding_mask=None if is_static else key_padding_mask,
        need_weights=need_weights,
        attn_mask=attn_mask,
        average_attn_weights=average_attn_weights,
        is_causal=is_causal,
    )
