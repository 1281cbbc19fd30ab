"""What a name says about code that is not followed. Each guess is a widespread convention."""

from __future__ import annotations

import re

_REPORTS = re.compile(
    r"_*(log$|log_|warn|print|info$|debug$|error$|save|write|dump|watch|summar|plot|imshow|show"
    r"|add_(graph|scalar|image|histogram)|profile)"
)
_WIDTH = re.compile(r"(dim|channels|chs|features|heads|d_model|hidden_size|_classes|embd)$")
_KEEPS_SHAPE = re.compile(r"(\w+_)?(norm|layernorm|LayerNorm|ln|bn|drop|dropout|drop_path)_?\d*")
_FILLS_WEIGHTS = re.compile(
    r"\w*(init_weights?|initialize_weights|reset_parameters|named_apply|trunc_normal_|post_init)"
)


def fills_weights(function: str) -> bool:
    return _FILLS_WEIGHTS.fullmatch(function) is not None


def only_reports(function: str) -> bool:
    return _REPORTS.match(function) is not None


def is_width(name: str) -> bool:
    return _WIDTH.search(name) is not None


def keeps_shape(layer: str) -> bool:
    """A normalization or dropout layer returns the shape that it gets."""
    return _KEEPS_SHAPE.fullmatch(layer) is not None


def is_device(name: str) -> bool:
    return name.lower().endswith("device") and "type" not in name.lower()
