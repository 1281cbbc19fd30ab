"""Matrix and vector products."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.findings.codes import Code
from shapecheck.rules.broadcasting import broadcast_dims, require_expandable
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import (
    ViolationError,
    require_min_rank,
    require_same_dtype,
    require_shape,
)
from shapecheck.tensors.dtypes import ANY_DTYPE, AUTOCAST, DType, either_dtype
from shapecheck.tensors.elementwise import result_dtype
from shapecheck.tensors.facts import agree, equal
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Layout
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError

_RANK_NAMES = {1: "a vector", 2: "a matrix", 3: "a batch of matrices, with 3 axes"}


def require_inner(left: Tensor, columns: Size, right: Tensor, rows: Size) -> None:
    if not agree(columns, rows):
        raise ViolationError(
            codes.INNER_SIZE,
            f"cannot multiply {left} by {right}: "
            f"the inner sizes {show_size(columns)} and {show_size(rows)} differ",
            _advice_on_inner_sizes(left, columns, right, rows),
        )


@rule("dot vdot", out="exact")
def dot(input: Tensor, other: Tensor) -> Tensor:
    _require_ranks("dot", input, 1, other, 1)
    require_inner(input, input.shape[0], other, other.shape[0])
    return Tensor((), _shared_dtype(input, other))


@rule("dot", out="exact")
def dot_by_keyword(input: Tensor, *, tensor: Tensor) -> Tensor:
    return dot(input, tensor)


@rule("mv", out="exact")
def mv(input: Tensor, vec: Tensor) -> Tensor:
    _require_ranks("mv", input, 2, vec, 1)
    require_inner(input, input.shape[1], vec, vec.shape[0])
    return Tensor(input.shape[:1], _shared_dtype(input, vec))


@rule("mm", out="exact")
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    return _matrix_product("mm", input, mat2)


@rule("bmm", out="exact")
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    return _batched_product("bmm", input, mat2)


@rule("matmul __matmul__ torch.linalg.matmul", out="exact")
def matmul(input: Tensor, other: Tensor) -> Tensor:
    require_min_rank(input, 1, codes.PRODUCT_RANK)
    require_min_rank(other, 1, codes.PRODUCT_RANK)
    width = input.known_tail[-1]
    if other.rank == 1:
        require_inner(input, width, other, other.shape[0])
        return Tensor(input.dims[:-1], _shared_dtype(input, other))
    if len(other.known_tail) < 2:
        return unknown_tensor(_shared_dtype(input, other), CONTIGUOUS)
    rows, columns = other.known_tail[-2:]
    require_inner(input, width, other, rows)
    dtype = _shared_dtype(input, other)
    if other.rank == 2:
        return Tensor((*input.dims[:-1], columns), dtype)
    if len(input.known_tail) < 2:
        return Tensor((*(other.dims[:-2] if input.rank else [Lead()]), columns), dtype)
    batch = broadcast_dims(
        input.dims[:-2],
        other.dims[:-2],
        lambda: f"the batch axes of {input} and {other}",
        codes.BATCH_SIZE,
    )
    return Tensor((*batch, input.dims[-2], columns), dtype)


@rule("inner")
def inner(input: Tensor, other: Tensor) -> Tensor:
    if input.ndim == 0 or other.ndim == 0:
        return Tensor(input.shape + other.shape, result_dtype(input, other), OPAQUE)
    require_inner(input, input.shape[-1], other, other.shape[-1])
    return Tensor(input.shape[:-1] + other.shape[:-1], _shared_dtype(input, other))


@rule("outer ger")
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    _require_ranks("outer", input, 1, vec2, 1)
    return Tensor(input.shape + vec2.shape, result_dtype(input, vec2), _plain_if(input, vec2))


@rule("addmm", inplace=True, out="exact")
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor:
    return _added(input, _matrix_product("addmm", mat1, mat2), mat1)


@rule("addmv")
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor:
    _require_ranks("addmv", mat, 2, vec, 1)
    if mat.shape[0] == 0:  # the result may then take the addend's shape
        raise UndecidedError
    return _added(input, mv(mat, vec), mat)


@rule("baddbmm", out="exact")
def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor:
    return _added(input, _batched_product("baddbmm", batch1, batch2), batch1)


@rule("Tensor.addbmm_", form=Form.MUTATING)
@rule("addbmm")
def addbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor:
    products = _batched_product("addbmm", batch1, batch2)
    total = _added(input, products.new(products.shape[1:]), batch1)
    return total.new(layout=_plain_if(input))


@rule("addr", inplace=True)
def addr(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: object = 1, alpha: object = 1
) -> Tensor:
    _require_ranks("addr", vec1, 1, vec2, 1)
    shape = vec1.shape + vec2.shape
    require_expandable(input, shape, codes.BROADCAST)
    dtype = result_dtype(input.new(shape), vec1, vec2)
    return Tensor(shape, dtype, _plain_if(input, vec1, vec2))


# These two write to an expanded tensor without complaint.
@rule("addmv_", form=Form.IN_PLACE)
def addmv_in_place(input: Tensor, mat: Tensor, vec: Tensor, **factors: object) -> Tensor:
    require_shape(input, addmv(input, mat, vec).shape, codes.IN_PLACE_SHAPE)
    return input


@rule("Tensor.baddbmm_", form=Form.IN_PLACE)
def baddbmm_in_place(input: Tensor, batch1: Tensor, batch2: Tensor, **factors: object) -> Tensor:
    require_shape(input, baddbmm(input, batch1, batch2).shape, codes.IN_PLACE_SHAPE)
    return input


def _matrix_product(name: str, left: Tensor, right: Tensor) -> Tensor:
    _require_ranks(name, left, 2, right, 2)
    require_inner(left, left.shape[1], right, right.shape[0])
    return Tensor((left.shape[0], right.shape[1]), _shared_dtype(left, right))


def _batched_product(name: str, left: Tensor, right: Tensor) -> Tensor:
    _require_ranks(name, left, 3, right, 3)
    (batch, rows, width), (other_batch, height, columns) = left.shape, right.shape
    if not agree(batch, other_batch):
        sizes = f"the batch sizes {show_size(batch)} and {show_size(other_batch)} differ"
        message = f"cannot multiply {left} by {right}: {sizes}"
        raise _misuse(name, codes.BATCH_SIZE, message, left, right, f"{name} does not broadcast")
    require_inner(left, width, right, height)
    return Tensor((batch, rows, columns), _shared_dtype(left, right))


def _added(addend: Tensor, product: Tensor, factor: Tensor) -> Tensor:
    require_expandable(addend, product.dims, codes.BROADCAST)
    is_vague = product.dtype is ANY_DTYPE or 0 in product.shape
    return product.new(dtype=ANY_DTYPE if is_vague else _shared_dtype(addend, factor))


def _shared_dtype(left: Tensor, right: Tensor) -> DType:
    """Empty products can skip the check, and under autocast either dtype may win."""
    if 0 in left.known_tail + right.known_tail:
        return either_dtype(left.dtype, right.dtype)
    dtype = require_same_dtype(left, right)
    return either_dtype(dtype, right.dtype) if right.dtype in AUTOCAST else dtype


def _plain_if(*operands: Tensor) -> Layout:
    return CONTIGUOUS if all(operand.contiguous for operand in operands) else OPAQUE


def _require_ranks(name: str, left: Tensor, left_rank: int, right: Tensor, right_rank: int) -> None:
    for operand, rank in ((left, left_rank), (right, right_rank)):
        if operand.rank not in (None, rank) or len(operand.known_tail) > rank:
            message = f"{name} needs {_RANK_NAMES[rank]}, but gets {operand}"
            advice = "add or remove axes with unsqueeze, squeeze or reshape"
            raise _misuse(name, codes.PRODUCT_RANK, message, left, right, advice)
    left.has_rank(left_rank)
    right.has_rank(right_rank)


def _misuse(
    name: str, code: Code, message: str, left: Tensor, right: Tensor, advice: str
) -> ViolationError:
    if name in ("dot", "mv", "mm", "bmm") and _is_matmul_meant(name, left, right):
        advice = "use matmul or @, which take vectors, matrices and batches"
        return ViolationError(code, message, advice, rename="matmul")
    return ViolationError(code, message, advice)


def _is_matmul_meant(name: str, left: Tensor, right: Tensor) -> bool:
    if not left.rank or not right.rank or left.dtype is not right.dtype:
        return False
    if name == "dot" and left.shape == right.shape:  # a sum of elementwise products may be meant
        return False
    batches = zip(reversed(left.shape[:-2]), reversed(right.shape[:-2]), strict=False)
    return bool(equal(left.shape[-1], right.shape[-2:][0])) and all(
        equal(one, other) or 1 in (one, other) for one, other in batches
    )


def _advice_on_inner_sizes(left: Tensor, columns: Size, right: Tensor, rows: Size) -> str:
    if len(right.known_tail) > 1 and equal(columns, right.known_tail[-1]):
        return f"the last sizes match: transpose {right.name} with .transpose(-2, -1)"
    if len(left.known_tail) > 1 and equal(left.known_tail[-2], rows):
        return f"transposing {left.name} with .transpose(-2, -1) would make the sizes match"
    place = "the length" if right.rank == 1 else "the second-last size"
    return f"the last size of the left operand must equal {place} of the right one"
