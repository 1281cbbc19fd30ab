"""Padding."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import items, require_choice, setting
from shapecheck.rules.nn.formats import format_kept
from shapecheck.rules.nn.operands import has_rank_among
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.facts import exceeds
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor

COPYING_MODES = ("reflect", "replicate", "circular")


@rule("F.pad")
def pad_axes(input: Tensor, pad: object, mode: object = "constant", value: object = None) -> Tensor:
    require_choice(mode, ("constant", *COPYING_MODES), "mode")
    amounts = items(pad)
    if amounts is None:
        if input.rank is None:
            return unknown_tensor(input.dtype)
        return input.new([opaque() for _ in input.shape], layout=OPAQUE)
    count, odd = divmod(len(amounts), 2)
    require(
        not odd,
        codes.INVALID_ARGUMENT,
        lambda: f"pad has {len(amounts)} values but needs two for each padded axis",
    )
    require(
        input.has_at_least(count),
        codes.LAYER_RANK,
        lambda: f"pad has values for {count} axes, more than {input} has",
    )
    if mode in COPYING_MODES:
        require(
            1 <= count <= 3 and has_rank_among(input, (count + 1, count + 2)),
            codes.LAYER_RANK,
            lambda: f"mode {mode!r} cannot pad the last {count} axes of {input}",
            "it pads one to three axes, and needs one or two more in front of them",
        )
    dims = list(input.dims)
    for place in range(count):
        dims[-1 - place] = _padded(input, -1 - place, amounts[2 * place : 2 * place + 2], mode)
    return input.new(dims, layout=format_kept(input, tuple(dims)))


@rule("torch.constant_pad_nd")
def constant_pad_nd(input: Tensor, pad: object, value: object = 0) -> Tensor:
    return pad_axes(input, pad)


def _padded(input: Tensor, axis: int, amounts: tuple[object, ...], mode: object) -> Size:
    size = input.known_tail[axis]
    before, after = map(setting, amounts)
    if before is None or after is None:
        return opaque()
    if mode in ("reflect", "circular"):
        most = size - 1 if mode == "reflect" else size
        for amount in (before, after):
            if exceeds(amount, most):
                refuse(
                    codes.WINDOW_SIZE,
                    f"mode {mode!r} can pad {input} by at most {show_size(most)} at dim {axis}, "
                    f"not by {show_size(amount)}",
                )
    padded = size + before + after
    is_cut_too_far = exceeds(0, padded) or (
        mode == "constant" and (exceeds(0, size + before) or exceeds(0, size + after))
    )
    require(
        not is_cut_too_far,
        codes.WINDOW_SIZE,
        lambda: f"negative padding takes more from {input} than it has at dim {axis}",
    )
    return padded
