"""Interpolation and sampling on a grid."""

from __future__ import annotations

import math
from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import (
    is_single,
    items,
    require_at_least,
    require_choice,
    setting,
    truth,
)
from shapecheck.rules.nn.formats import format_kept
from shapecheck.rules.nn.operands import (
    SPATIAL_AXES,
    has_rank_among,
    is_empty,
    refuse_rank,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    refuse,
    require,
    require_kind,
    require_same_dtype,
    require_shape,
)
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import agree, resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

NEAREST_MODES = ("nearest", "nearest-exact", "area")
SPATIAL_OF_MODE = {"linear": 1, "bilinear": 2, "bicubic": 2, "lanczos": 2, "trilinear": 3}
LARGEST_EXACT_DENOMINATOR = 1024


def scaled(size: Size, factor: object, least: int = 1) -> Size:
    """`floor(size * factor)`, as torch computes it in floating point."""
    size = resolve(size)
    if isinstance(factor, int | Poly):
        return size * factor
    if isinstance(factor, Unknown) and factor.kind is Kind.INTEGER:
        return size * factor.as_size()
    if not isinstance(factor, float) or not math.isfinite(factor):
        return opaque(least)
    if isinstance(size, int):
        return math.floor(size * factor)
    numerator, denominator = factor.as_integer_ratio()
    return (
        size * numerator // denominator
        if denominator <= LARGEST_EXACT_DENOMINATOR
        else opaque(least)
    )


@rule("F.interpolate F.upsample")
def interpolate(
    input: Tensor,
    size: object = None,
    scale_factor: object = None,
    mode: object = "nearest",
    align_corners: object = None,
    recompute_scale_factor: object = None,
    antialias: object = False,
) -> Tensor:
    require_choice(mode, (*NEAREST_MODES, *SPATIAL_OF_MODE), "mode")
    require(
        not (mode in NEAREST_MODES and isinstance(align_corners, bool)),
        codes.INVALID_ARGUMENT,
        lambda: f"mode {mode!r} does not take align_corners",
    )
    require(
        not (truth(antialias) and mode in (*NEAREST_MODES, "linear", "trilinear")),
        codes.INVALID_ARGUMENT,
        lambda: f"mode {mode!r} does not take antialias",
    )
    by_size = _is_by_size(size, scale_factor)
    wanted = Unknown() if by_size is None else size if by_size else scale_factor
    given = items(wanted)
    _require_spatial_axes(input, mode, given, "size" if by_size else "scale_factor")
    least = int(isinstance(mode, str) and mode != "area")  # which pools, also to nothing
    if input.rank is None:
        last = (
            _new_size(input.known_tail[-1], wanted, by_size, least)
            if is_single(wanted)
            else opaque(least)
        )
        return Tensor((Lead(), last), input.dtype, OPAQUE)
    own = input.shape[2:]
    each = given or [wanted if is_single(wanted) else Unknown() for _ in own]
    sizes = [_new_size(old, new, by_size, least) for old, new in zip(own, each, strict=True)]
    for new in sizes:
        require_at_least(new, least, "the output size")
    dims = (*input.shape[:2], *sizes)
    return Tensor(dims, input.dtype, format_kept(input, dims))


@rule("F.upsample_nearest")
def upsample_nearest(input: Tensor, size: object = None, scale_factor: object = None) -> Tensor:
    return interpolate(input, size, scale_factor)


@rule("F.upsample_bilinear")
def upsample_bilinear(input: Tensor, size: object = None, scale_factor: object = None) -> Tensor:
    return interpolate(input, size, scale_factor, "bilinear")


def _is_by_size(size: object, scale_factor: object) -> bool | None:
    """Which of the two settings is in use, given that exactly one of them is None."""
    sized, factored = (
        None if isinstance(value, Unknown) and not value.is_number else value is not None
        for value in (size, scale_factor)
    )
    require(
        sized is None or sized is not factored,
        codes.INVALID_ARGUMENT,
        lambda: "exactly one of size and scale_factor must be given",
    )
    return sized if sized is not None else None if factored is None else not factored


def _require_spatial_axes(
    input: Tensor, mode: object, given: Sequence[object] | None, name: str
) -> None:
    spatial = SPATIAL_OF_MODE.get(mode) if isinstance(mode, str) else None
    if spatial is not None and not input.has_rank(spatial + 2):
        refuse(
            codes.LAYER_RANK,
            f"mode {mode!r} takes {spatial + 2} axes but gets {input}",
            f"it expects (batch, channels, {SPATIAL_AXES[spatial]})",
        )
    if given is not None and not input.has_rank(len(given) + 2):
        refuse(
            codes.LAYER_RANK,
            f"{name} has {len(given)} values, so the input needs {len(given) + 2} axes, "
            f"but it is {input}",
            "the first two axes are batch and channels, and are never resized",
        )
    if not has_rank_among(input, (3, 4, 5)):
        refuse_rank(input, (3, 4, 5), "(batch, channels) and then the axes to resize")


def _new_size(old: Size, wanted: object, by_size: bool | None, least: int) -> Size:
    if not by_size:
        return scaled(old, wanted, least)
    size = setting(wanted)
    return opaque(least) if size is None else size


@rule("F.grid_sample")
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: object = "bilinear",
    padding_mode: object = "zeros",
    align_corners: object = None,
) -> Tensor:
    require_choice(mode, ("bilinear", "nearest", "bicubic"), "mode")
    require_choice(padding_mode, ("zeros", "border", "reflection"), "padding_mode")
    return _sample(input, grid, (4,) if mode == "bicubic" else (4, 5))


def _register_sampler(name: str, ranks: tuple[int, ...]) -> None:
    @rule(name)
    def grid_sampler(
        input: Tensor,
        grid: Tensor,
        interpolation_mode: object,
        padding_mode: object,
        align_corners: object,
    ) -> Tensor:
        return _sample(input, grid, ranks)


_register_sampler("torch.grid_sampler", (4, 5))
_register_sampler("torch.grid_sampler_2d", (4,))
_register_sampler("torch.grid_sampler_3d", (5,))


def _sample(input: Tensor, grid: Tensor, ranks: tuple[int, ...]) -> Tensor:
    if not has_rank_among(input, ranks):
        refuse_rank(
            input, ranks, "(batch, channels, height, width), with a depth if it is a volume"
        )
    require(
        has_rank_among(grid, ranks if input.rank is None else [input.rank]),
        codes.LAYER_RANK,
        lambda: f"{grid} must have as many axes as {input}",
    )
    coordinates = resolve(grid.known_tail[-1])
    rank = grid.rank or (coordinates + 2 if coordinates in (2, 3) else None)
    if not isinstance(rank, int):
        return unknown_tensor(input.dtype)
    require(
        input.has_rank(rank) and grid.has_rank(rank) and agree(coordinates, rank - 2),
        codes.SIZE_MISMATCH,
        lambda: f"{grid} must end in one coordinate for each spatial axis of {input}",
        "the grid is (batch, height, width, 2), so a channels-first one needs .permute(0, 2, 3, 1)",
    )
    require(
        agree(input.shape[0], grid.shape[0]),
        codes.BATCH_SIZE,
        lambda: f"{input} and {grid} differ in batch size",
    )
    dtype = input.dtype if is_empty(input, grid) else require_same_dtype(input, grid)
    return Tensor((*input.shape[:2], *grid.shape[1:-1]), dtype)


@rule("F.affine_grid")
def affine_grid(theta: Tensor, size: object, align_corners: object = None) -> Tensor:
    require_kind(theta, Kind.FLOAT)
    given = items(size)
    if given is None:
        raise UndecidedError
    require(
        len(given) in (4, 5),
        codes.INVALID_ARGUMENT,
        lambda: f"size has {len(given)} values but needs (batch, channels) and 2 or 3 more",
    )
    batch, _, *sizes = (opaque() if (n := setting(item)) is None else n for item in given)
    spatial = len(sizes)
    count = theta.shape[0] if theta.has_rank(3) else batch
    require_shape(theta, [count, spatial, spatial + 1])
    require(
        agree(count, batch),
        codes.BATCH_SIZE,
        lambda: f"{theta} does not hold one matrix for each of {show_size(batch)} images",
    )
    return Tensor((batch, *sizes, spatial), theta.dtype)
