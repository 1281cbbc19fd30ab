"""Dtypes, including partly known ones, and torch's promotion between them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum


class Kind(IntEnum):
    BOOL = 0
    INTEGER = 1
    FLOAT = 2
    COMPLEX = 3


@dataclass(frozen=True, eq=False)
class DType:
    """A dtype. Without `bits` only its kind is known, and without `kind` nothing is."""

    name: str
    kind: Kind | None
    bits: int | None

    @property
    def exact(self) -> bool:
        return self.bits is not None

    def __str__(self) -> str:
        return self.name

    __repr__ = __str__


BY_NAME: dict[str, DType] = {}


def _dtype(names: str, kind: Kind, bits: int) -> DType:
    dtype = DType(names.split()[0], kind, bits)
    BY_NAME.update(dict.fromkeys(names.split(), dtype))
    return dtype


BOOL = _dtype("bool", Kind.BOOL, 8)
UINT8 = _dtype("uint8", Kind.INTEGER, 8)
INT8 = _dtype("int8", Kind.INTEGER, 8)
INT16 = _dtype("int16 short", Kind.INTEGER, 16)
INT32 = _dtype("int32 int", Kind.INTEGER, 32)
INT64 = _dtype("int64 long", Kind.INTEGER, 64)
FLOAT16 = _dtype("float16 half", Kind.FLOAT, 16)
BFLOAT16 = _dtype("bfloat16", Kind.FLOAT, 16)
FLOAT32 = _dtype("float32 float", Kind.FLOAT, 32)
FLOAT64 = _dtype("float64 double", Kind.FLOAT, 64)
COMPLEX32 = _dtype("complex32 chalf", Kind.COMPLEX, 32)
COMPLEX64 = _dtype("complex64 cfloat", Kind.COMPLEX, 64)
COMPLEX128 = _dtype("complex128 cdouble", Kind.COMPLEX, 128)

ANY_DTYPE = DType("an unknown dtype", None, None)
ANY_INTEGER = DType("an integer dtype", Kind.INTEGER, None)
ANY_FLOAT = DType("a floating-point dtype", Kind.FLOAT, None)
ANY_COMPLEX = DType("a complex dtype", Kind.COMPLEX, None)

AUTOCAST = (FLOAT16, BFLOAT16, FLOAT32)
_OF_KIND = (BOOL, ANY_INTEGER, ANY_FLOAT, ANY_COMPLEX)
_COMPLEX = {FLOAT16: COMPLEX32, FLOAT32: COMPLEX64, FLOAT64: COMPLEX128}
_REAL = {whole: part for part, whole in _COMPLEX.items()} | {ANY_COMPLEX: ANY_FLOAT}


class MemoryFormat(Enum):
    CONTIGUOUS = "contiguous_format"
    CHANNELS_LAST = "channels_last"
    CHANNELS_LAST_3D = "channels_last_3d"
    PRESERVE = "preserve_format"


@dataclass(frozen=True, eq=False)
class Device:
    """A `torch.device`: one of those in `devices.py`. Without `kind` it may be any."""

    kind: str | None = None


def of_kind(kind: Kind | None) -> DType:
    return ANY_DTYPE if kind is None else _OF_KIND[kind]


def to_complex(dtype: DType) -> DType:
    return dtype if dtype.kind is Kind.COMPLEX else _COMPLEX.get(dtype, ANY_COMPLEX)


def to_real(dtype: DType) -> DType:
    return _REAL.get(dtype, dtype)


def either_dtype(left: DType, right: DType) -> DType:
    """A dtype that is one of the two."""
    return left if left is right else of_kind(left.kind if left.kind is right.kind else None)


def dtypes_clash(left: DType, right: DType) -> bool:
    """Whether the two surely differ. Autocast can reconcile float16, bfloat16 and float32."""
    if left is right or left.kind is None or right.kind is None:
        return False
    if left.kind is not right.kind:
        return True
    return left.exact and right.exact and not (left in AUTOCAST and right in AUTOCAST)


def can_store(result: DType, target: DType) -> bool:
    """False only if torch surely refuses to cast `result` into a tensor of `target`."""
    return result.kind is None or target.kind is None or result.kind <= target.kind


def promote(left: DType, right: DType) -> DType:
    """As `torch.promote_types`."""
    if left is right:
        return left
    if left.kind is None or right.kind is None:
        return ANY_DTYPE
    if left.kind > right.kind:
        return promote(right, left)
    if left.kind is Kind.FLOAT and right.kind is Kind.COMPLEX:
        return to_complex(promote(left, to_real(right)))
    if left.kind < right.kind:
        return right
    if left.bits is None or right.bits is None:
        return of_kind(left.kind)
    if left.bits == right.bits:
        return FLOAT32 if left.kind is Kind.FLOAT else INT16
    return left if left.bits > right.bits else right
