"""Linear layers and embeddings."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call, program
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import FLOATS, WIDE_FLOATS, Draw
from shapecheck.executor.samples.nn.shared import (
    layer,
    maybe,
)


@samples("F.linear")
def linear(draw: Draw) -> Call:
    (features, outputs), dtype = draw.sizes(2), draw.dtype(FLOATS)
    rows = (outputs,) * draw.chance(0.9)
    bias = draw.tensor(rows, dtype) if rows and draw.chance() else None
    input = draw.tensor((*draw.shape(0, 3), features), dtype)
    return call(input, draw.tensor((*rows, features), dtype), bias)


@programs("nn.Linear nn.LazyLinear")
def linear_layer(draw: Draw) -> Call:
    features, outputs = draw.sizes(2)
    sizes = (outputs,) if "Lazy" in draw.op else (features, outputs)
    settings = call(*sizes, **draw.some(bias=draw.chance(), dtype=draw.torch_dtype(WIDE_FLOATS)))
    return layer(draw, settings, draw.tensor((*draw.shape(0, 3), features)))


@samples("F.bilinear torch.bilinear")
@programs("nn.Bilinear")
def bilinear(draw: Draw) -> Call:
    (outputs, first, second), batch = draw.sizes(3), draw.shape(0, 2)
    inputs = draw.tensor((*batch, first)), draw.tensor((*batch, second))
    if draw.op == "Bilinear":
        return layer(draw, call(first, second, outputs, draw.chance()), *inputs)
    return call(*inputs, draw.tensor((outputs, first, second)), maybe(draw, (outputs,)))


@programs("nn.Identity nn.Flatten")
def flatten_layer(draw: Draw) -> Call:
    settings = call(**draw.some(start_dim=draw.integer(0, 1), end_dim=draw.one_of(-1, 1)))
    return layer(draw, settings, draw.tensor(draw.shape(2, 4)))


@programs("nn.Unflatten")
def unflatten_layer(draw: Draw) -> Call:
    batch, rows, columns = draw.sizes(3)
    settings = call(draw.one_of(1, -1), (rows, draw.one_of(columns, -1)))
    return layer(draw, settings, draw.tensor((batch, rows * columns)))


@samples("F.embedding torch.embedding")
@programs("nn.Embedding")
def embedding(draw: Draw) -> Call:
    rows, width = draw.sizes(2)
    indices = draw.index(draw.shape(0, 3), rows, ("int64", "int32"))
    table, padding = draw.tensor((rows, width), FLOATS), draw.some(padding_idx=draw.dim(rows))
    if draw.op != "Embedding":
        return (
            call(table, indices)
            if draw.name == "torch.embedding"
            else call(indices, table, **padding)
        )
    if draw.chance(0.2):
        return program("nn.Embedding.from_pretrained(table)(indices)", table=table, indices=indices)
    return layer(draw, call(rows, width, **padding), indices)


@samples("F.embedding_bag")
@programs("nn.EmbeddingBag")
def embedding_bag(draw: Draw) -> Call:
    (rows, width, bags), is_flat = draw.sizes(3), draw.chance()
    shape = (bags,) if is_flat else (bags, draw.size())
    offsets = draw.literal(list(range(bags + 1))) if is_flat else None
    settings = {"mode": draw.one_of("sum", "mean", "max"), "include_last_offset": draw.chance()}
    weights = draw.some(per_sample_weights=draw.tensor(shape)) if settings["mode"] == "sum" else {}
    indices = draw.index(shape, rows)
    if draw.op == "EmbeddingBag":
        return layer(draw, call(rows, width, **settings), indices, offsets, **weights)
    return call(indices, draw.tensor((rows, width)), offsets, **settings, **weights)


@samples("F.one_hot")
def one_hot(draw: Draw) -> Call:
    classes = draw.size()
    return call(draw.index(draw.shape(0, 3), classes), **draw.some(num_classes=classes))
