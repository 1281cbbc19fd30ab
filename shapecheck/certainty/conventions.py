"""What a name says about code that is not followed. Each guess is a widespread convention."""

from __future__ import annotations

import re

_READS_ONLY = re.compile(
    r"_*(valid|check_|assert|verify|log$|log_|warn|print|info$|debug$|error$|save|write|dump"
    r"|watch|summar|plot|show|count_|add_graph|profile)"
)
_KEEPS_SHAPE = re.compile(r"(\w+_)?(norm|layernorm|LayerNorm|ln|bn|drop|dropout|drop_path)_?\d*")
_MAKES_ACTIVATION = re.compile(r"(\w+_)?(act|activation)(_\w+)?")
_FILLS_WEIGHTS = re.compile(
    r"\w*(init_weights?|initialize_weights|reset_parameters|named_apply|trunc_normal_|post_init)"
)


def fills_weights(function: str) -> bool:
    return _FILLS_WEIGHTS.fullmatch(function) is not None


def reads_only(function: str) -> bool:
    """A function that checks or reports its arguments leaves them as they are."""
    return _READS_ONLY.match(function) is not None


def keeps_shape(layer: str) -> bool:
    """A normalization or dropout layer returns the shape that it gets."""
    return _KEEPS_SHAPE.fullmatch(layer) is not None


def makes_activation(parameter: str) -> bool:
    """Whichever activation a caller picks, the shapes are those of the default one."""
    return _MAKES_ACTIVATION.fullmatch(parameter) is not None


def is_device(name: str) -> bool:
    return name.lower().endswith("device")
