"""Attention and transformers."""

from __future__ import annotations

import math
from typing import Any

from shapecheck.executor.calls import Call, Operand, call, program
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    layer,
    maybe,
    maybe_batch,
)


def _mask(draw: Draw, shape: tuple[int, ...]) -> Operand | None:
    return draw.tensor(shape, ("bool", "float32")) if draw.chance(0.4) else None


def _sequence(draw: Draw, batch: tuple[int, ...], length: int, width: int, first: bool) -> Operand:
    return draw.tensor((*batch, length, width) if first else (length, *batch, width))


def _options(
    draw: Draw, batch: tuple[int, ...], heads: int, length: int, keys: int
) -> dict[str, Any]:
    shape = draw.one_of((length, keys), (heads * math.prod(batch), length, keys))
    flags = draw.some(
        need_weights=draw.chance(), average_attn_weights=draw.chance(), is_causal=draw.chance(0.2)
    )
    return {
        "attn_mask": _mask(draw, shape),
        "key_padding_mask": _mask(draw, (*batch, keys)),
        **flags,
    }


@samples("F.scaled_dot_product_attention")
def scaled_dot_product_attention(draw: Draw) -> Call:
    (length, keys, width), batch = draw.sizes(3), draw.one_of(draw.sizes(2), draw.shape(0, 3))
    shared = batch if draw.chance(0.7) else draw.broadcastable(batch)
    options = draw.some(dropout_p=0.1)
    if batch and draw.chance(0.25):
        batch, shared, options = (*batch[:-1], 2 * batch[-1]), batch, {"enable_gqa": True}
    query, key = draw.tensor((*batch, length, width)), draw.tensor((*shared, keys, width))
    value = draw.tensor((*shared, keys, draw.one_of(width, draw.size())))
    mask = _mask(draw, (*draw.broadcastable(batch), draw.one_of(length, 1), keys))
    return call(query, key, value, mask, **options)


@samples("F.multi_head_attention_forward")
def multi_head_attention_forward(draw: Draw) -> Call:
    (heads, each, length, keys), batch = draw.sizes(4, high=3), maybe_batch(draw)
    width = heads * each
    inputs = [_sequence(draw, batch, size, width, False) for size in (length, keys, keys)]
    extra = [draw.tensor((1, 1, width)) if draw.chance(0.3) else None] * 2
    packed = draw.tensor((3 * width, width)), maybe(draw, (3 * width,))
    output = draw.tensor((width, width)), maybe(draw, (width,))
    options = _options(draw, batch, heads, length, keys)
    return call(*inputs, width, heads, *packed, *extra, draw.chance(0.3), 0.0, *output, **options)


@programs("nn.MultiheadAttention")
def multihead_attention(draw: Draw) -> Call:
    (heads, each, length, keys), batch = draw.sizes(4, high=3), maybe_batch(draw)
    width, first = heads * each, draw.chance()
    options = draw.some(add_bias_kv=draw.chance(), add_zero_attn=draw.chance(), kdim=draw.size())
    sizes = (length, width), (keys, options.get("kdim", width)), (keys, width)
    inputs = [_sequence(draw, batch, count, size, first) for count, size in sizes]
    settings = call(width, heads, batch_first=first, **options)
    return layer(draw, settings, *inputs, **_options(draw, batch, heads, length, keys))


@programs("nn.Transformer nn.TransformerEncoderLayer nn.TransformerDecoderLayer")
def transformer(draw: Draw) -> Call:
    (heads, each, length, keys), batch = draw.sizes(4, high=3), maybe_batch(draw)
    width, first = heads * each, draw.chance()
    source, target = (_sequence(draw, batch, size, width, first) for size in (keys, length))
    depths = (1, 2) if draw.op == "Transformer" else ()
    settings = call(width, heads, *depths, 4, batch_first=first, norm_first=draw.chance())
    padding = _mask(draw, (*batch, keys))
    if "Encoder" in draw.op:
        return layer(draw, settings, source, _mask(draw, (keys, keys)), padding)
    inputs = (source, target) if depths else (target, source)
    masks: dict[str, Any] = {
        "tgt_mask": _mask(draw, (length, length)),
        "memory_mask": _mask(draw, (length, keys)),
    }
    return layer(draw, settings, *inputs, memory_key_padding_mask=padding, **masks)


@programs("nn.TransformerEncoder nn.TransformerDecoder")
def transformer_stack(draw: Draw) -> Call:
    (heads, each, length, depth), batch = draw.sizes(4, high=3), maybe_batch(draw)
    mask = "nn.Transformer.generate_square_subsequent_mask(length)"
    inputs = "x" if "Encoder" in draw.op else "x, x"
    return program(
        f"nn.{draw.op}(nn.{draw.op}Layer(width, heads, 4), depth)({inputs}, {mask})",
        width=heads * each,
        heads=heads,
        depth=depth,
        length=length,
        x=_sequence(draw, batch, length, heads * each, False),
    )
