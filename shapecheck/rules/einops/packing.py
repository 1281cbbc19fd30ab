"""`pack` and `unpack`, which join tensors along a run of flattened axes and part them again."""

from __future__ import annotations

from shapecheck.rules.einops.operands import Operands, christen, joined, length_of, matched
from shapecheck.rules.einops.patterns import parse_packing, refuse_pattern
from shapecheck.rules.einsum import ELLIPSIS, followed_by
from shapecheck.rules.joining import as_tensor, cat
from shapecheck.rules.registry import rule
from shapecheck.rules.views.parts import part_along
from shapecheck.rules.views.reshaping import reshaped
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.facts import agree, at_most, equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque, total
from shapecheck.tensors.tensor import Dims, Tensor, TorchSize, resolve_dims, show_size
from shapecheck.tensors.unknowns import Lead, Many, Unknown


@rule("einops.pack")
def pack(tensors: Operands | Unknown, pattern: str) -> tuple[Tensor, list[object]]:
    names = parse_packing(pattern)
    axis = names.index(ELLIPSIS)
    flat: list[Tensor | Many] = []
    shapes: list[object] = []
    for item in [Many()] if isinstance(tensors, Unknown) else tensors:
        if isinstance(item, Many):
            flat.append(Many(lambda: Tensor([opaque() for _ in names], ANY_DTYPE, OPAQUE)))
            shapes.append(Many())
            continue
        tensor = as_tensor(item)
        before, packed, after = matched(tensor, names, pattern)
        flat.append(reshaped(tensor, (*before, length_of(packed), *after)))
        shapes.append(packed if tensor.is_numpy else TorchSize(packed))
    result = joined(flat, lambda parts: cat(parts, axis))
    for size, name in zip(result.known_tail[::-1], names[::-1], strict=False):
        christen(size, None if name == ELLIPSIS else name)
    return result, shapes


@rule("einops.unpack")
def unpack(tensor: Tensor, packed_shapes: object, pattern: str) -> list[Tensor | Many]:
    names = parse_packing(pattern)
    axis = names.index(ELLIPSIS)
    matched(tensor, range(len(names)), pattern)
    before, size, after = tensor.shape[:axis], tensor.shape[axis], tensor.shape[axis + 1 :]
    given = packed_shapes if isinstance(packed_shapes, tuple | list) else [Many()]
    if any(isinstance(shape, Many) for shape in given):
        return [Many(lambda: tensor.new((Lead(), *after), layout=OPAQUE))]
    shapes = [_dims_of(shape) for shape in given]
    lengths = [length_of(shape) for shape in shapes]
    is_filled = all(equal(other, 0) is False for other in before + after)
    if shapes and is_filled and not agree(total(lengths), size):
        refuse_pattern(
            pattern,
            f"the packed shapes hold {show_size(total(lengths))} elements, "
            f"but `*` is {show_size(size)} in {tensor}",
        )
    return [
        reshaped(part_along(tensor, axis, length), followed_by(before, shape) + after)
        for shape, length in zip(shapes, lengths, strict=True)
    ]


def _dims_of(shape: object) -> Dims:
    """One packed shape, in which -1 stands for whatever is left."""
    if not isinstance(shape, tuple | list):
        return (Lead(),)
    dims: Dims = ()
    for size in shape:
        if isinstance(size, Many):
            dims = followed_by(dims, (size if isinstance(size, Lead) else Lead(),))
        else:
            dims += (size if isinstance(size, Size) and not at_most(size, -1) else opaque(0),)
    return resolve_dims(dims)
