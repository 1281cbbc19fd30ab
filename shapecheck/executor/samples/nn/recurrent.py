"""Recurrent layers, their cells and packed sequences."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    layer,
    maybe_batch,
)


@programs("nn.RNN nn.GRU nn.LSTM")
def recurrent(draw: Draw) -> Call:
    (features, hidden, length), batch = draw.sizes(3, low=2), maybe_batch(draw)
    depth, first, both_ways = draw.size(1, 2), draw.chance(), draw.chance()
    front = (depth * (1 + both_ways), *batch)
    options = draw.some(proj_size=hidden - 1) if draw.op == "LSTM" else {}
    state: Any = draw.tensor((*front, options.get("proj_size", hidden)))
    if draw.op == "LSTM":
        state = state, draw.tensor((*front, hidden))
    settings = call(features, hidden, depth, batch_first=first, bidirectional=both_ways, **options)
    input = draw.tensor((*batch, length, features) if first else (length, *batch, features))
    return layer(draw, settings, input, *[state] * draw.chance())


@programs("nn.RNNCell nn.GRUCell nn.LSTMCell")
def cell(draw: Draw) -> Call:
    (features, hidden), batch = draw.sizes(2), maybe_batch(draw)
    state = draw.tensor((*batch, hidden) if draw.chance(0.9) else (hidden, hidden))
    states = [(state, state) if draw.op == "LSTMCell" else state] * draw.chance()
    return layer(draw, call(features, hidden), draw.tensor((*batch, features)), *states)


@programs("nn.utils.rnn.pack_padded_sequence nn.utils.rnn.pad_packed_sequence")
def packed(draw: Draw) -> Call:
    (batch, steps, features), first = draw.sizes(3), draw.chance()
    lengths = sorted(draw.sizes(batch, high=steps), reverse=True)
    lengths = lengths[: draw.one_of(batch, batch, batch, 1)]
    ending = draw.one_of(
        "out = packed.data, packed.batch_sizes",
        "out = nn.utils.rnn.pad_packed_sequence(packed, first, total_length=steps)",
        "output, state = nn.GRU(features, 3, bidirectional=True)(packed)\n"
        "out = output.data, nn.utils.rnn.pad_packed_sequence(output, first), state",
    )
    return program(
        f"packed = nn.utils.rnn.pack_padded_sequence(x, lengths, first, is_sorted)\n{ending}",
        x=draw.tensor((batch, steps, features) if first else (steps, batch, features)),
        lengths=lengths if draw.chance() else draw.literal(lengths),
        first=first,
        is_sorted=draw.chance(),
        steps=steps,
        features=features,
    )


@programs("nn.utils.rnn.pack_sequence")
def pack_sequence(draw: Draw) -> Call:
    features = draw.shape(0, 2)
    sequences = [draw.tensor((length, *features)) for length in draw.shape(1, 3)]
    return program("nn.utils.rnn.pack_sequence(sequences, False).data", sequences=sequences)
