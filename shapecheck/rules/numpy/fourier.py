"""`numpy.fft`, whose shapes are those of `torch.fft`."""

from __future__ import annotations

from shapecheck.rules.numpy.arrays import as_size, converted, like_torch, new_array, numpy_rule
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_FLOAT, FLOAT64, DType, Kind, to_complex
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import UndecidedError

TRANSFORMS = ("fft", "ifft", "rfft", "irfft")


def _register(name: str) -> None:
    def transformed(suffix: str, a: object, lengths: object, axes: object) -> Tensor:
        array = converted(a)
        dtype = _result_dtype(array.dtype, is_real=name == "irfft")
        result = like_torch(f"torch.fft.{name}{suffix}", dtype, array, lengths, axes)
        return result.new(layout=OPAQUE)

    @numpy_rule(f"np.fft.{name}")
    def along_one(a: object, n: object = None, axis: object = -1, norm: object = None) -> Tensor:
        return transformed("", a, n, axis)

    @numpy_rule(f"np.fft.{name}2")
    def along_two(
        a: object, s: object = None, axes: object = (-2, -1), norm: object = None
    ) -> Tensor:
        return along_several(a, s, axes)

    @numpy_rule(f"np.fft.{name}n")
    def along_several(
        a: object, s: object = None, axes: object = None, norm: object = None
    ) -> Tensor:
        if isinstance(s, tuple | list) and -1 in s:  # NumPy and torch read it differently
            raise UndecidedError
        if isinstance(axes, tuple | list) and len(set(axes)) < len(axes):  # NumPy repeats itself
            raise UndecidedError
        return transformed("n", a, s, axes)


for _name in TRANSFORMS:
    _register(_name)


@numpy_rule("np.fft.fftshift np.fft.ifftshift")
def fftshift(x: object, axes: object = None) -> Tensor:
    return converted(x).new(layout=OPAQUE)


@numpy_rule("np.fft.fftfreq")
def fftfreq(n: object, d: object = 1.0) -> Tensor:
    return _frequencies(n, d, is_half=False)


@numpy_rule("np.fft.rfftfreq")
def rfftfreq(n: object, d: object = 1.0) -> Tensor:
    return _frequencies(n, d, is_half=True)


def _frequencies(n: object, spacing: object, is_half: bool) -> Tensor:
    if isinstance(spacing, Tensor | list | tuple | complex):
        raise UndecidedError
    return new_array((as_size(n) // 2 + 1 if is_half else as_size(n),), FLOAT64)


def _result_dtype(dtype: DType, is_real: bool) -> DType:
    """NumPy 2 keeps single precision, where NumPy 1 gives double."""
    if dtype.kind in (Kind.BOOL, Kind.INTEGER) or dtype in (FLOAT64, to_complex(FLOAT64)):
        return FLOAT64 if is_real else to_complex(FLOAT64)
    return ANY_FLOAT if is_real else ANY_DTYPE
