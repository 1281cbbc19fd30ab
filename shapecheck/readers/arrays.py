"""The headers of `.npy` and `.npz` files, and the values of small arrays of integers."""

from __future__ import annotations

import ast
import math
import re
import struct
import warnings
import zipfile
import zlib
from typing import IO, BinaryIO, NamedTuple

from shapecheck.readers.errors import ReadError
from shapecheck.readers.metered import Metered

MAX_HEADER_BYTES = 10_000  # NumPy's own limit
MAX_RANK = 64
MAX_SCANNED = 200_000  # integers in one array
MAX_MEMBERS = 1000
MAX_SCANNED_MEMBERS = 16
MAX_ARCHIVE_BYTES = 64_000_000

_MAGIC = b"\x93NUMPY"
_KINDS = {"i": "int", "u": "uint", "f": "float", "c": "complex"}
_STRUCT_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


class Stored(NamedTuple):
    shape: tuple[int, ...]
    dtype: str  # NumPy's name for it, or "" unless it is a plain number
    is_fortran: bool = False
    values: tuple[int, ...] | None = None  # all of them, in the order of the file


def read_numpy(stream: BinaryIO) -> Stored | dict[str, Stored]:
    is_archive = stream.read(2) == b"PK"
    stream.seek(0)
    return _read_archive(stream) if is_archive else _read_array(stream, may_scan=True)


def _read_archive(stream: BinaryIO) -> dict[str, Stored]:
    arrays: dict[str, Stored] = {}
    try:
        with zipfile.ZipFile(Metered(stream, MAX_ARCHIVE_BYTES)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise ReadError(f"holds more than {MAX_MEMBERS:,} arrays")
            for place, member in enumerate(members):
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ReadError("is compressed in a way that NumPy does not write")
                with archive.open(member) as inner:
                    stored = _read_array(inner, may_scan=place < MAX_SCANNED_MEMBERS)
                arrays[member.filename.removesuffix(".npy")] = stored
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ReadError("is a damaged archive") from error
    except (OSError, OverflowError, struct.error) as error:
        raise ReadError("is a damaged archive") from error
    return arrays


def _read_array(stream: IO[bytes], may_scan: bool) -> Stored:
    start = stream.read(len(_MAGIC) + 2)
    if start[:-2] != _MAGIC or start[-2] not in (1, 2, 3):
        raise ReadError("is not a NumPy file")
    length = int.from_bytes(stream.read(2 if start[-2] == 1 else 4), "little")
    if length > MAX_HEADER_BYTES:
        raise ReadError(f"has a header of more than {MAX_HEADER_BYTES:,} bytes")
    description, is_fortran, shape = _header(stream.read(length))
    plain = re.fullmatch(r"[<|]([biufc])(1|2|4|8|16)", description, re.ASCII)
    if plain is None:
        return Stored(shape, "", is_fortran)
    kind, width, count = plain[1], int(plain[2]), math.prod(shape)
    dtype = "bool" if kind == "b" else f"{_KINDS[kind]}{8 * width}"
    if not may_scan or kind not in "iu" or width not in _STRUCT_CODES or count > MAX_SCANNED:
        return Stored(shape, dtype, is_fortran)
    data = stream.read(count * width)
    if len(data) < count * width:
        raise ReadError("is cut short")
    code = _STRUCT_CODES[width].upper() if kind == "u" else _STRUCT_CODES[width]
    return Stored(shape, dtype, is_fortran, struct.unpack(f"<{count}{code}", data))


def _header(data: bytes) -> tuple[str, bool, tuple[int, ...]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            header = ast.literal_eval(data.decode("latin-1"))
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        raise ReadError("has a damaged header") from error
    match header:
        case {"descr": description, "fortran_order": bool(is_fortran), "shape": tuple(shape)}:
            if len(shape) <= MAX_RANK and all(type(n) is int and 0 <= n < 2**63 for n in shape):
                return description if isinstance(description, str) else "", is_fortran, shape
    raise ReadError("has a damaged header")
