"""Fourier transforms. Their layouts depend on the library behind each device."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shapecheck.findings import codes
from shapecheck.rules.along import place_of, replace_axis, size_along
from shapecheck.rules.flips import rolled
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axes_of, require, require_kind, require_min_rank, require_shape
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind, promote, to_complex, to_real
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.facts import agree, at_most, equal, fits
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import UndecidedError, Unknown

Lengths = Size | Sequence[Size] | None
Axes = int | Sequence[int] | None

_NORMS = ("forward", "backward", "ortho")


@dataclass(frozen=True)
class _Transform:
    """`real` tells which side is a real signal, of whose spectrum only one half is kept."""

    real: Literal["input", "output"] | None

    def along_one(
        self, input: Tensor, n: Size | None = None, dim: int = -1, norm: object = None
    ) -> Tensor:
        if n is not None:
            _require_points(input, n)
        return self.along_several(input, n, dim, norm)

    def along_two(
        self, input: Tensor, s: Lengths = None, dim: Axes = (-2, -1), norm: object = None
    ) -> Tensor:
        return self.along_several(input, s, dim, norm)

    def along_several(
        self, input: Tensor, s: Lengths = None, dim: Axes = None, norm: object = None
    ) -> Tensor:
        require(
            not isinstance(norm, str) or norm in _NORMS,
            codes.INVALID_ARGUMENT,
            lambda: f"norm must be one of {', '.join(_NORMS)}, not {norm!r}",
        )
        if self.real == "input":
            require_kind(input, Kind.BOOL, Kind.INTEGER, Kind.FLOAT)
        dtype = to_complex(to_floating(input.dtype))
        dtype = to_real(dtype) if self.real == "output" else dtype
        if s is None and dim is None and input.rank is None:
            return unknown_tensor(dtype)
        steps = _lengths_by_axis(input, s, dim)
        require(
            bool(steps) or self.real is None,
            codes.INVALID_ARGUMENT,
            lambda: f"at least one axis of {input} must be transformed",
        )
        if input.rank is None and len({axis < 0 for axis, _ in steps}) > 1:
            return unknown_tensor(dtype)  # each end's axes may be anywhere among the other's
        result = input
        for number, (axis, length) in enumerate(steps, 1):
            real = self.real if number == len(steps) else None
            if equal(length, -1):
                size = size_along(input, axis)
                length = 2 * (size - 1) if real == "output" else size
            _require_points(input, length)
            length = length // 2 + 1 if real == "input" else length
            result = result.new(replace_axis(result, axis, length))
        return Tensor(result.dims, dtype, OPAQUE)


for _names, _transform in (
    ("fft ifft", _Transform(None)),
    ("rfft ihfft", _Transform("input")),
    ("irfft hfft", _Transform("output")),
):
    for _name in _names.split():
        rule(f"torch.fft.{_name}")(_transform.along_one)
        rule(f"torch.fft.{_name}2")(_transform.along_two)
        rule(f"torch.fft.{_name}n")(_transform.along_several)


@rule("torch.fft.fftshift torch.fft.ifftshift")
def fftshift(input: Tensor, dim: Axes | Unknown = None) -> Tensor:
    require_min_rank(input, 1)
    for axis in [dim] if isinstance(dim, int) else dim if isinstance(dim, Sequence) else []:
        place_of(input, axis)
    return rolled(input)


@rule("torch.fft.fftfreq")
def fftfreq(n: Size, d: object = 1.0, *, dtype: DType | None = None) -> Tensor:
    require(at_most(0, n), codes.INVALID_ARGUMENT, lambda: "n must not be negative")
    return Tensor((n,), dtype or scope().default_dtype)


@rule("torch.fft.rfftfreq")
def rfftfreq(n: Size, d: object = 1.0, *, dtype: DType | None = None) -> Tensor:
    return fftfreq(opaque(least=0) if at_most(n, -1) else n // 2 + 1, dtype=dtype)


@rule("stft")
def stft(
    input: Tensor,
    n_fft: Size,
    hop_length: Size | Unknown | None = None,
    win_length: Size | Unknown | None = None,
    window: Tensor | Unknown | None = None,
    center: bool | Unknown = True,
    pad_mode: object = "reflect",
    normalized: object = False,
    onesided: bool | Unknown | None = None,
    return_complex: bool | None = None,
    align_to_window: object = None,
) -> Tensor:
    require_min_rank(input, 1)
    require(
        len(input.known_tail) <= 2,
        codes.TENSOR_RANK,
        lambda: f"{input} must be one signal or a batch of them, with 1 or 2 axes",
        "flatten the leading axes into one",
    )
    require_kind(input, Kind.FLOAT, Kind.COMPLEX)
    hop = _checked_hop(n_fft, hop_length, win_length, window)
    length = input.known_tail[-1]
    if center is not False:
        require(
            not (center is True and pad_mode == "reflect") or fits(n_fft // 2 + 1, length),
            codes.WINDOW_SIZE,
            lambda: f"{input} is too short to be mirrored for n_fft={show_size(n_fft)}",
        )
        length = length + 2 * (n_fft // 2) if center is True else opaque()
    require(
        fits(n_fft, length),
        codes.WINDOW_SIZE,
        lambda: f"{input} is shorter than n_fft={show_size(n_fft)}",
    )
    frames = 1 + (length - n_fft) // hop if align_to_window is None else opaque()
    dtype = _windowed_dtype(input, window)
    require(
        return_complex is not None or dtype.kind is not Kind.FLOAT,
        codes.INVALID_ARGUMENT,
        lambda: f"stft of the real signal {input.name} needs return_complex",
        "pass return_complex=True",
    )
    if return_complex is None and dtype.kind is None:
        raise UndecidedError  # a real signal, which is the usual one, raises here
    if onesided is None and dtype.kind is not None:
        onesided = dtype.kind is not Kind.COMPLEX
    bins = n_fft // 2 + 1 if onesided is True else n_fft if onesided is False else opaque()
    dims = (*input.dims[:-1], bins, frames)
    dtype = to_complex(dtype)
    if return_complex is False:
        return Tensor((*dims, 2), to_real(dtype), OPAQUE)
    return Tensor(dims, dtype, OPAQUE)


@rule("istft")
def istft(
    input: Tensor,
    n_fft: Size,
    hop_length: Size | Unknown | None = None,
    win_length: Size | Unknown | None = None,
    window: Tensor | Unknown | None = None,
    center: bool | Unknown = True,
    normalized: object = False,
    onesided: bool | Unknown | None = None,
    length: Size | Unknown | None = None,
    return_complex: bool = False,
) -> Tensor:
    require_kind(input, Kind.COMPLEX)
    require_min_rank(input, 2)
    require(len(input.known_tail) <= 3, codes.TENSOR_RANK, lambda: f"{input} must have 2 or 3 axes")
    hop = _checked_hop(n_fft, hop_length, win_length, window)
    bins, frames = input.known_tail[-2:]
    is_whole = not onesided if isinstance(onesided, bool) else equal(bins, n_fft)
    if is_whole is not None and not isinstance(onesided, Unknown):
        wanted = n_fft if is_whole else n_fft // 2 + 1
        require(
            agree(bins, wanted),
            codes.SIZE_MISMATCH,
            lambda: f"{input} must have {show_size(wanted)} frequencies at dim -2",
            "use the n_fft that the spectrogram was made with",
        )
    if length is None and isinstance(center, bool):
        length = n_fft + hop * (frames - 1) - 2 * (n_fft // 2) * center
    dtype = to_complex(_windowed_dtype(input, window))
    if not isinstance(length, Size) or at_most(length, -1):
        length = opaque(least=0)
    dims = (*input.dims[:-2], length)
    return Tensor(dims, dtype if return_complex else to_real(dtype), OPAQUE)


def _lengths_by_axis(tensor: Tensor, s: Lengths, dim: Axes) -> list[tuple[int, Size]]:
    """The axes to transform, each with its signal's length, or -1 where that is left open."""
    lengths = s if s is None or isinstance(s, Sequence) else (s,)
    if dim is None:
        dim = range(-(tensor.ndim if lengths is None else len(lengths)), 0)
    axes = [dim] if isinstance(dim, int) else list(dim)
    for axis in axes:
        place_of(tensor, axis)
    if tensor.rank is not None:
        axes_of(tensor, axes)
    if lengths is None:
        lengths = [-1] * len(axes)
    require(
        len(lengths) == len(axes),
        codes.INVALID_ARGUMENT,
        lambda: f"s must give one length for each of the dims {tuple(axes)}",
    )
    return list(zip(axes, lengths, strict=True))


def _require_points(tensor: Tensor, length: Size) -> None:
    require(
        at_most(1, length),
        codes.INVALID_ARGUMENT,
        lambda: f"cannot transform {tensor} with a signal length of {show_size(length)}",
    )


def _windowed_dtype(tensor: Tensor, window: Tensor | Unknown | None) -> DType:
    if window is None:
        return tensor.dtype
    return promote(tensor.dtype, window.dtype) if isinstance(window, Tensor) else ANY_DTYPE


def _checked_hop(
    n_fft: Size,
    hop_length: Size | Unknown | None,
    win_length: Size | Unknown | None,
    window: Tensor | Unknown | None,
) -> Size:
    """Check the window of a short-time transform, and give the step between its frames."""
    width = n_fft if win_length is None else win_length
    hop = n_fft // 4 if hop_length is None else hop_length
    require(
        all(
            at_most(1, size) is not False for size in (n_fft, width, hop) if isinstance(size, Size)
        ),
        codes.WINDOW_SIZE,
        lambda: "n_fft, hop_length and win_length must be positive",
    )
    if isinstance(width, Size):
        require(
            fits(width, n_fft),
            codes.WINDOW_SIZE,
            lambda: f"win_length={show_size(width)} exceeds n_fft={show_size(n_fft)}",
        )
        if isinstance(window, Tensor):
            require_shape(window, (width,), codes.WINDOW_SIZE)
    return hop if isinstance(hop, Size) else opaque()
