"""Einstein summation."""

from __future__ import annotations

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw

_LABELS = "abcZ"


def contraction(draw: Draw) -> tuple[list[list[str]], list[str], list[Operand]]:
    """The operands' terms, the result's term and the operands."""
    sizes, batch = {label: draw.size() for label in _LABELS}, draw.shape(0, 2)
    dtype = draw.dtype(("float32", "float32", "float64", "int64", "int32", "bool"))
    terms, operands = [], []
    for _ in range(draw.one_of(1, 2, 2, 2, 3)):
        term = draw.random.choices(_LABELS, k=draw.integer(0, 3))
        own = {label: 1 if draw.chance(0.1) else size for label, size in sizes.items()}
        shape = [own[label] for label in term]
        if draw.chance(0.3):
            place = draw.integer(0, len(term))
            term.insert(place, "...")
            shape[place:place] = draw.broadcastable(batch)
        terms.append(term)
        operands.append(draw.tensor(shape, dtype if draw.chance(0.9) else DTYPES))
    used = sorted({label for term in terms for label in term})
    return terms, draw.random.sample(used, draw.integer(0, len(used))), operands


@samples("torch.einsum")
def einsum(draw: Draw) -> Call:
    terms, output, operands = contraction(draw)
    equation = ",".join(draw.one_of("", " ").join(term) for term in terms)
    if draw.chance(0.8):
        equation += "->" + "".join(output)
    return call(equation, operands) if draw.chance(0.2) else call(equation, *operands)


@samples("torch.einsum")
def einsum_with_sublists(draw: Draw) -> Call:
    terms, output, operands = contraction(draw)
    *inputs, result = (
        [... if label == "..." else _LABELS.index(label) for label in term]
        for term in (*terms, output)
    )
    pairs = [item for pair in zip(operands, inputs, strict=True) for item in pair]
    return call(*pairs, result) if draw.chance() else call(*pairs)
