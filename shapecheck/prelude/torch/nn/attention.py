"""Multi-head attention."""

from typing import Any

import _shapecheck

from .linear import NonDynamicallyQuantizableLinear
from .module import Module


class MultiheadAttention(Module):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: Any = None,
        vdim: Any = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.embed_dim = embed_dim
        self.num_heads = num_heads
        self.head_dim = _shapecheck.share(embed_dim, num_heads, "embed_dim", "num_heads")
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.dropout = dropout
        self.batch_first = batch_first
        self.add_zero_attn = add_zero_attn
        self._added_keys = (1 if add_bias_kv else 0) + (1 if add_zero_attn else 0)
        is_packed = self.kdim == embed_dim and self.vdim == embed_dim
        self.in_proj_weight = _shapecheck.parameter_if(
            is_packed, dtype, 3 * embed_dim, embed_dim, device=device
        )
        if not (_shapecheck.is_known(add_bias_kv) and _shapecheck.is_known(is_packed)):
            self._has_unknown_keys = self._has_unlisted_parameters = True
        elif add_bias_kv or not is_packed:
            shapes: Any = {f"bias_{name}": (1, 1, embed_dim) for name in "kv" if add_bias_kv}
            widths = () if is_packed else (("q", embed_dim), ("k", self.kdim), ("v", self.vdim))
            shapes.update({f"{name}_proj_weight": (embed_dim, width) for name, width in widths})
            for name, shape in shapes.items():
                setattr(self, name, _shapecheck.parameter(dtype, *shape, device=device))
        self.in_proj_bias = _shapecheck.parameter_if(bias, dtype, 3 * embed_dim, device=device)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)

    def forward(
        self,
        query: Any,
        key: Any,
        value: Any,
        key_padding_mask: Any = None,
        need_weights: bool = True,
        attn_mask: Any = None,
        average_attn_weights: bool = True,
        is_causal: Any = False,
    ) -> Any:
        return _shapecheck.attention(
            query,
            key,
            value,
            (self.embed_dim, self.kdim, self.vdim),
            self.num_heads,
            self.out_proj.weight,
            self.batch_first,
            self._added_keys,
            key_padding_mask,
            need_weights,
            attn_mask,
            average_attn_weights,
            is_causal,
        )
