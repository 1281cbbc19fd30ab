"""The shapes of gradients."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_shape
from shapecheck.tensors.facts import is_plural
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor


@rule("Tensor.grad", form=Form.ATTRIBUTE)
def grad(input: Tensor) -> Tensor:
    """What it is unless it is None."""
    return input.new(layout=OPAQUE)


@rule("Tensor.backward _shapecheck.differentiate")
def backward(
    input: Tensor,
    gradient: object = None,
    retain_graph: object = None,
    create_graph: object = False,
    inputs: object = None,
) -> None:
    if gradient is None:
        require(
            not any(map(is_plural, input.known_tail)),
            codes.ELEMENT_COUNT,
            lambda: f"a gradient can only be taken of a single number, not of {input}",
            "reduce it first, as with .mean() or .sum(), or pass a gradient of its shape",
        )
    elif isinstance(gradient, Tensor) and input.rank is not None:
        require_shape(gradient, input.shape)
