"""The `*_copy` twins of views, which give the same shape in fresh, contiguous memory."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from shapecheck.rules.registry import rule
from shapecheck.rules.views import ordering, parts, reshaping, unit_axes
from shapecheck.tensors.dtypes import DType
from shapecheck.tensors.tensor import Tensor


def _alias(input: Tensor) -> Tensor:
    return input


def _view(input: Tensor, *size: object, dtype: DType | None = None) -> Tensor:
    return reshaping.view(input.new(), *size, dtype=dtype)


_VIEWS: dict[str, Callable[..., Tensor]] = {
    "narrow_copy": parts.narrow,
    "torch.alias_copy": _alias,
    "torch.as_strided_copy": parts.as_strided,
    "torch.diagonal_copy": parts.diagonal,
    "torch.expand_copy": unit_axes.expand,
    "torch.permute_copy": ordering.permute,
    "torch.select_copy": parts.select,
    "torch.squeeze_copy": unit_axes.squeeze,
    "torch.t_copy": ordering.t,
    "torch.transpose_copy": ordering.transpose,
    "torch.unfold_copy": parts.unfold,
    "torch.unsqueeze_copy": unit_axes.unsqueeze,
    "torch.view_copy": _view,
}


def _copying(view: Callable[..., Tensor]) -> Callable[..., Tensor]:
    @functools.wraps(view)
    def copy(*args: Any, **kwargs: Any) -> Tensor:
        return view(*args, **kwargs).new()

    return copy


for _name, _viewing in _VIEWS.items():
    rule(_name)(_copying(_viewing))
