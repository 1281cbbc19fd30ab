"""Fourier transforms."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import COMPLEX, WIDE_FLOATS, Draw

_TRANSFORMS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
_SIGNALS = (*WIDE_FLOATS, *WIDE_FLOATS, "int64", "bool", *COMPLEX)


@samples(" ".join(f"torch.fft.{name}" for name in _TRANSFORMS))
def along_one_axis(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 3), _SIGNALS)
    norm = draw.one_of("ortho", "forward", "backward", None, "unit")
    return call(tensor, **draw.some(n=draw.size(), dim=draw.dim(tensor.ndim), norm=norm))


@samples(" ".join(f"torch.fft.{name}{count}" for name in _TRANSFORMS for count in "2n"))
def along_several_axes(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(2, 3), _SIGNALS)
    dims = draw.dims(tensor.ndim, 2 if draw.op.endswith("2") else None)
    lengths = tuple(-1 if draw.chance(0.2) else draw.size() for _ in dims)
    return call(tensor, **draw.some(s=lengths, dim=dims))


@samples("torch.fft.fftshift torch.fft.ifftshift")
def shift(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 4), _SIGNALS)
    return call(tensor, **draw.some(dim=draw.one_of(draw.dims(tensor.ndim), -1)))


@samples("torch.fft.fftfreq torch.fft.rfftfreq")
def frequencies(draw: Draw) -> Call:
    return call(draw.size(), **draw.some(d=0.5, dtype=draw.torch_dtype(WIDE_FLOATS)))


@samples("stft")
def stft(draw: Draw) -> Call:
    n_fft = draw.size(4, 9)
    width = n_fft - draw.integer(0, 2)
    options = draw.some(
        hop_length=draw.size(),
        window=draw.tensor((width,), WIDE_FLOATS),
        center=False,
        onesided=draw.chance(),
        pad_mode="constant",
    )
    signal = draw.tensor((*draw.shape(0, 1), draw.size(5, 20)), (*WIDE_FLOATS, "complex64"))
    wanted = draw.one_of(True, True, False, None)
    return call(signal, n_fft, win_length=width, return_complex=wanted, **options)


@samples("istft")
def istft(draw: Draw) -> Call:
    n_fft, is_onesided = draw.size(4, 9), draw.chance()
    options = draw.some(
        hop_length=draw.size(1, 3),
        window=draw.positive((n_fft,), WIDE_FLOATS),
        center=False,
        onesided=is_onesided,
        length=draw.size(5, 20),
        return_complex=not is_onesided,
    )
    shape = (*draw.shape(0, 1), n_fft // 2 + 1 if is_onesided else n_fft, draw.size(2))
    return call(draw.tensor(shape, COMPLEX), n_fft, **options)
