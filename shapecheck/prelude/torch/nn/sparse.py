"""Embeddings."""

from typing import Any

import _shapecheck
import torch
import torch.nn.functional as F

from .module import Module


def _table(rows: int, columns: int, given: Any, frozen: bool, device: Any, dtype: Any) -> Any:
    if given is None:
        return _shapecheck.parameter(dtype, rows, columns, device=device)
    return _shapecheck.parameter(
        given.dtype, rows, columns, device=given.device, requires_grad=not frozen
    )


class Embedding(Module):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: Any = None,
        max_norm: Any = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Any = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.num_embeddings = num_embeddings
        self.embedding_dim = embedding_dim
        self.padding_idx = _shapecheck.padding_index(padding_idx, num_embeddings)
        self.weight = _table(num_embeddings, embedding_dim, _weight, _freeze, device, dtype)

    def forward(self, input: Any) -> Any:
        return F.embedding(input, self.weight)

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Any,
        freeze: bool = True,
        padding_idx: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        rows, columns = torch.detach(embeddings).shape
        return cls(rows, columns, padding_idx=padding_idx, _weight=embeddings, _freeze=freeze)


class EmbeddingBag(Module):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: Any = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Any = None,
        include_last_offset: bool = False,
        padding_idx: Any = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.num_embeddings = num_embeddings
        self.embedding_dim = embedding_dim
        self.mode = mode
        self.include_last_offset = include_last_offset
        self.weight = _table(num_embeddings, embedding_dim, _weight, False, device, dtype)

    def forward(self, input: Any, offsets: Any = None, per_sample_weights: Any = None) -> Any:
        return F.embedding_bag(
            input,
            self.weight,
            offsets,
            mode=self.mode,
            per_sample_weights=per_sample_weights,
            include_last_offset=self.include_last_offset,
        )
