"""Embeddings and one-hot codes."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import MaybeTensor, require_choice, setting, truth
from shapecheck.rules.nn.operands import (
    has_rank_among,
    refuse_rank,
    require_indices_below,
    require_integer_indices,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_rank, require_shape
from shapecheck.tensors.bounds import is_open_to_caller
from shapecheck.tensors.dtypes import INT32, INT64, Kind
from shapecheck.tensors.facts import at_most, exceeds
from shapecheck.tensors.sizes import Size, opaque, symbols_in
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import UndecidedError


@rule("F.embedding")
def embedding(
    input: Tensor, weight: Tensor, padding_idx: object = None, *settings: object, **named: object
) -> Tensor:
    require_rank(weight, 2, codes.LAYER_SETUP)
    rows, width = weight.shape
    require_integer_indices(input, INT64, INT32)
    require_indices_below(input, rows, "embeddings")
    padding_index(padding_idx, rows)
    return Tensor((*input.dims, width), weight.dtype)


@rule("_shapecheck.padding_index")
def padding_index(padding_idx: object, num_embeddings: object) -> object:
    """The index of the padding row, counted from the start."""
    rows = setting(num_embeddings)
    if not isinstance(padding_idx, int) or not padding_idx or rows is None:
        return padding_idx
    require(
        not exceeds(padding_idx + 1 if padding_idx > 0 else -padding_idx, rows),
        codes.LAYER_SETUP,
        lambda: f"padding_idx is {padding_idx} but there are only {show_size(rows)} embeddings",
    )
    return padding_idx if padding_idx > 0 else rows + padding_idx


@rule("torch.embedding")
def native_embedding(weight: Tensor, indices: Tensor, *settings: object, **named: object) -> Tensor:
    return embedding(indices, weight)


@rule("F.embedding_bag")
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: MaybeTensor = None,
    max_norm: object = None,
    norm_type: object = 2,
    scale_grad_by_freq: object = False,
    mode: object = "mean",
    sparse: object = False,
    per_sample_weights: MaybeTensor = None,
    include_last_offset: object = False,
    padding_idx: object = None,
) -> Tensor:
    if weight.dtype.kind is Kind.INTEGER or (weight.dtype.kind is None is not input.dtype.kind):
        raise UndecidedError  # torch still takes the two in their old order
    require_choice(mode, ("sum", "mean", "max"), "mode")
    require_rank(weight, 2, codes.LAYER_SETUP)
    ranks = (2,) if offsets is None else (1,) if isinstance(offsets, Tensor) else (1, 2)
    if not has_rank_among(input, ranks):
        refuse_rank(input, ranks, "(bags, length), or flat indices together with offsets", weight)
    if isinstance(per_sample_weights, Tensor) and input.rank is not None:
        require_shape(per_sample_weights, input.shape)
    bags = input.shape[0] if input.rank == 2 else opaque(least=0)
    if isinstance(offsets, Tensor):
        require_rank(offsets, 1, codes.INDEX_RANK)
        has_end = truth(include_last_offset)
        bags = bags if has_end is None else offsets.shape[0] - has_end
    require(
        input.dtype.kind not in (Kind.FLOAT, Kind.COMPLEX),
        codes.INDEX_DTYPE,
        lambda: f"{input.name} is {input.dtype} but must hold indices",
        "convert it with .long()",
    )
    return Tensor((bags, weight.shape[1]), weight.dtype)


@rule("F.one_hot")
def one_hot(tensor: Tensor, num_classes: object = -1) -> Tensor:
    require_integer_indices(tensor, INT64)
    classes = setting(num_classes)
    if classes == -1 and tensor.values:
        classes = tensor.values[1] + 1
    elif classes is None or classes == -1:
        classes = opaque()
    elif at_most(0, classes) is None and not _is_chosen_by_caller(classes):
        classes = opaque()  # it may be -1, which leaves the count to the data
    require_indices_below(tensor, classes, "classes")
    return Tensor((*tensor.dims, classes), INT64)


def _is_chosen_by_caller(size: Size) -> bool:
    return all(map(is_open_to_caller, symbols_in(size)))
