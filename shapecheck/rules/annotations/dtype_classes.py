"""jaxtyping's classes of dtypes, each as the names of the dtypes that it admits."""

from __future__ import annotations

from shapecheck.tensors.dtypes import ANY_DTYPE, BY_NAME, DType, Kind, dtypes_clash, of_kind

_UNSIGNED = ["UInt2", "UInt4", "UInt8", "UInt16", "UInt32", "UInt64"]
_SIGNED = ["Int2", "Int4", "Int8", "Int16", "Int32", "Int64"]
_FLOAT = ["BFloat16", "Float16", "Float32", "Float64", "Float4e2m1fn"] + [
    f"Float8{variant}" for variant in ("e4m3b11fnuz", "e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz")
]
_COMPLEX = ["Complex64", "Complex128"]

_KINDS: dict[str, Kind | None] = {
    "Bool": Kind.BOOL,
    "Key": None,
    **dict.fromkeys(_UNSIGNED + _SIGNED, Kind.INTEGER),
    **dict.fromkeys(_FLOAT, Kind.FLOAT),
    **dict.fromkeys(_COMPLEX, Kind.COMPLEX),
}
_GROUPS = {
    "UInt": _UNSIGNED,
    "Int": _SIGNED,
    "Integer": _UNSIGNED + _SIGNED,
    "Float": _FLOAT,
    "Complex": _COMPLEX,
    "Inexact": _FLOAT + _COMPLEX,
    "Real": _UNSIGNED + _SIGNED + _FLOAT,
    "Num": _UNSIGNED + _SIGNED + _FLOAT + _COMPLEX,
    "Shaped": list(_KINDS),
}
DTYPE_CLASSES = {name: frozenset(_GROUPS.get(name, [name])) for name in (*_KINDS, *_GROUPS)}


def common_dtype(members: frozenset[str]) -> DType:
    """What is known of a dtype that is one of these."""
    kinds = {_KINDS[member] for member in members}
    shared = of_kind(kinds.pop()) if len(kinds) == 1 else ANY_DTYPE
    return BY_NAME.get(min(members).lower(), shared) if len(members) == 1 else shared


def may_admit(members: frozenset[str], dtype: DType) -> bool:
    if not dtype.exact:
        return dtype.kind is None or any(_KINDS[member] is dtype.kind for member in members)
    return members == DTYPE_CLASSES["Shaped"] or any(
        not dtypes_clash(dtype, BY_NAME[member.lower()])
        for member in members
        if member.lower() in BY_NAME
    )
