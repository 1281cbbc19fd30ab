"""Activations and dropout."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import pointwise
from shapecheck.rules.nn.arguments import require_choice, truth
from shapecheck.rules.nn.formats import contiguous_if_all_are, itself_or_fresh
from shapecheck.rules.nn.operands import (
    has_rank_among,
    is_empty,
    refuse_rank,
    require_channels,
    shared_dtype,
)
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axis_of, require, require_kind, require_min_rank
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.facts import divides, is_plural, resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor

# Each activation, by the number of arguments between its input and `inplace`.
SETTINGS_BEFORE_INPLACE = {
    "F.relu F.relu6 F.selu F.silu F.mish F.hardswish F.hardsigmoid torch.selu": 0,
    "F.elu F.celu F.leaky_relu torch.celu": 1,
    "F.hardtanh F.threshold torch.threshold": 2,
    "F.softplus F.hardshrink F.softshrink torch.hardshrink Tensor.hardshrink": 2,
}
IN_PLACE = (
    "F.relu_ F.elu_ F.selu_ F.celu_ F.leaky_relu_ F.hardtanh_ F.threshold_ F.rrelu_ "
    "torch.selu_ torch.celu_ torch.threshold_"
)


def _register_activation(names: str, count: int) -> None:
    @rule(names)
    def activation(
        input: Tensor, *settings: object, inplace: object = False, **named: object
    ) -> Tensor:
        return itself_or_fresh(input, truth(settings[count] if len(settings) > count else inplace))


for _names, _count in SETTINGS_BEFORE_INPLACE.items():
    _register_activation(_names, _count)


@rule(IN_PLACE, form=Form.IN_PLACE)
def activation_in_place(input: Tensor, *settings: object, **named: object) -> Tensor:
    return input


@rule("F.gelu")
def gelu(input: Tensor, *, approximate: object = "none") -> Tensor:
    require_choice(approximate, ("none", "tanh"), "approximate")
    return itself_or_fresh(input, False)


@rule("F.sigmoid F.tanh F.softsign F.tanhshrink")
def floating_activation(input: Tensor) -> Tensor:
    return pointwise(input, dtype=to_floating(input.dtype))


@rule("F.logsigmoid F.rrelu torch.rrelu")
def activation_of_any_layout(input: Tensor, *settings: object, **named: object) -> Tensor:
    return input.new(layout=contiguous_if_all_are(input))


@rule("F.prelu prelu")
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    require(
        has_rank_among(weight, (0, 1)),
        codes.LAYER_SETUP,
        lambda: f"{weight} must hold one slope, or one for each channel",
    )
    if weight.rank == 1 and is_plural(weight.shape[0]) and isinstance(resolve(weight.numel), int):
        require_min_rank(input, 2, codes.LAYER_RANK)
        if input.rank is not None:
            require_channels(input, 1, weight.shape[0], weight, "num_parameters")
    return input.new(dtype=shared_dtype(input, weight), layout=itself_or_fresh(input, False).layout)


@rule("F.glu")
def glu(input: Tensor, dim: int = -1) -> Tensor:
    require_min_rank(input, max(-dim, 1) if input.rank is None else 1)
    axis = dim if dim < 0 and input.rank is None else axis_of(input, dim)
    size = input.known_tail[axis]
    require(
        divides(2, size),
        codes.SPLIT_SIZE,
        lambda: f"glu cannot halve dim {dim} of {input}, whose size is odd",
    )
    dims = list(input.dims)
    dims[axis] = resolve(size) // 2
    return input.new(dims, layout=contiguous_if_all_are(input))


@rule("F.gumbel_softmax")
def gumbel_softmax(
    logits: Tensor, tau: object = 1, hard: object = False, eps: object = None, dim: object = -1
) -> Tensor:
    if isinstance(dim, int) and logits.rank is not None:
        axis_of(logits, dim)
    return logits.new()


def _register_dropout(
    names: str, trains: bool, ranks: tuple[int, ...] = (), least: int = 0
) -> None:
    @rule(names)
    def dropout(
        input: Tensor, p: object = 0.5, training: object = trains, inplace: object = False
    ) -> Tensor:
        is_known = isinstance(p, int | float)
        require(
            not isinstance(p, int | float) or 0 <= p <= 1,
            codes.INVALID_ARGUMENT,
            lambda: f"the dropout probability is {p} but must lie between 0 and 1",
        )
        if ranks and not has_rank_among(input, ranks):
            refuse_rank(input, ranks, "(batch, channels, length)")
        drops = False if p == 0 or is_empty(input) else truth(training)
        if drops and not is_known:
            drops = None
        if drops and p != 1:
            require_kind(input, Kind.FLOAT, Kind.COMPLEX)
            require_min_rank(input, least, codes.LAYER_RANK)
        if drops is False or truth(inplace):
            return itself_or_fresh(input, True)
        if least and any(0 in strides for strides in input.layout.options or ()):
            return input.new(layout=OPAQUE)
        return itself_or_fresh(input, False if drops and truth(inplace) is False else None)


_register_dropout("F.dropout", trains=True)
_register_dropout("F.dropout1d", trains=True, ranks=(2, 3), least=1)
_register_dropout("F.dropout2d", trains=True, least=2)
_register_dropout("F.dropout3d", trains=True, least=1)
_register_dropout("F.alpha_dropout", trains=False)
_register_dropout("F.feature_alpha_dropout", trains=False, least=2)


@rule("torch.dropout torch.alpha_dropout torch.feature_dropout")
def native_dropout(input: Tensor, p: object, train: object) -> Tensor:
    return input.new(layout=contiguous_if_all_are(input))
