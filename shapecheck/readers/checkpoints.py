"""The shapes in a safetensors or `torch.save` file. A pickle is read as opcodes, and never run."""

from __future__ import annotations

import json
import pickletools
import warnings
import zipfile
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

from shapecheck.readers.errors import ReadError

MAX_BYTES = 8_000_000
MAX_OPCODES = 500_000
MAX_RANK = 64

_DTYPES = (
    ("float32", "F32", "Float"),
    ("float64", "F64", "Double"),
    ("float16", "F16", "Half"),
    ("bfloat16", "BF16", "BFloat16"),
    ("int64", "I64", "Long"),
    ("int32", "I32", "Int"),
    ("uint8", "U8", "Byte"),
    ("bool", "BOOL", "Bool"),
)
_BY_CODE = {code: dtype for dtype, code, _ in _DTYPES}
_BY_STORAGE = {f"torch {storage}Storage": dtype for dtype, _, storage in _DTYPES}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERALS = "BININT BININT1 BININT2 LONG1 BINFLOAT BINUNICODE SHORT_BINUNICODE".split()
OTHER = object()  # anything but plain data and tensors


@dataclass(frozen=True)
class Stored:
    shape: tuple[int, ...]
    dtype: str | None


@dataclass(frozen=True)
class _Global:
    name: str


def _stored(shape: Any, dtype: str | None) -> Stored:
    if len(shape) > MAX_RANK or not all(type(n) is int and 0 <= n < 2**63 for n in shape):
        raise ValueError("no shape")
    return Stored(tuple(shape), dtype)


def read_safetensors(stream: BinaryIO) -> dict[str, Stored]:
    length = int.from_bytes(stream.read(8), "little")
    if length > MAX_BYTES:
        raise ReadError(f"has no header within the limit of {MAX_BYTES:,} bytes")
    try:
        header = json.loads(stream.read(length))
        header.pop("__metadata__", None)
        return {k: _stored(v["shape"], _BY_CODE.get(v["dtype"])) for k, v in header.items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ReadError("is no safetensors file") from error


def read_torch(stream: BinaryIO) -> Any:
    """Plain data, `Stored` and `OTHER`. Containers may be shared, or hold themselves."""
    try:
        with zipfile.ZipFile(stream) as archive:
            [entry] = (e for e in archive.infolist() if e.filename.split("/")[1:] == ["data.pkl"])
            if entry.compress_type != zipfile.ZIP_STORED:
                raise ValueError("torch does not compress it")
            with archive.open(entry) as member:
                data = member.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, ValueError, EOFError, RuntimeError, OverflowError) as error:
        raise ReadError("is not in the zip format of torch.save") from error
    if len(data) > MAX_BYTES:
        raise ReadError(f"has an index of more than {MAX_BYTES:,} bytes")
    return read_opcodes(data)


def read_opcodes(data: bytes) -> Any:
    machine = _Machine()
    try:
        with warnings.catch_warnings(action="ignore"):  # of bad escapes, which would quote them
            for opcode, argument, _ in islice(pickletools.genops(data), MAX_OPCODES):
                if opcode.name == "STOP":
                    return machine.stack.pop()
                machine.step(opcode, argument)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise ReadError("has a damaged index") from error
    raise ReadError(f"has an index of more than {MAX_OPCODES:,} entries")


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self.below: list[list[Any]] = []
        self.memo: dict[int, Any] = {}

    def operands(self, opcode: pickletools.OpcodeInfo) -> list[Any]:
        marked: list[Any] = []
        count = len(opcode.stack_before)
        if pickletools.markobject in opcode.stack_before:
            marked, self.stack = self.stack, self.below.pop()
            count = opcode.stack_before.index(pickletools.markobject)
        return [self.stack.pop() for _ in range(count)][::-1] + marked

    def step(self, opcode: pickletools.OpcodeInfo, argument: Any) -> None:
        name = opcode.name
        if name == "MARK":
            self.below.append(self.stack)
            self.stack = []
        elif name in ("BINPUT", "LONG_BINPUT", "MEMOIZE"):
            self.memo[len(self.memo) if argument is None else argument] = self.stack[-1]
        elif name in ("BINGET", "LONG_BINGET"):
            self.stack.append(self.memo[argument])
        else:
            result = _result(name, argument, self.operands(opcode))
            self.stack += [result] * len(opcode.stack_after)


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    if name in _LITERALS or name in _CONSTANTS:
        return _CONSTANTS.get(name, argument)
    if "TUPLE" in name:
        return tuple(operands)
    match name, operands:
        case "EMPTY_DICT", _:
            return {}
        case "EMPTY_LIST", _:
            return []
        case "GLOBAL", _:
            return _Global(argument)
        case "STACK_GLOBAL", [str(module), str(member)] if len(module) + len(member) < 200:
            return _Global(f"{module} {member}")
        case "SETITEM" | "SETITEMS", [dict() as table, *pairs]:
            for key, value in zip(pairs[::2], pairs[1::2], strict=True):
                is_plain = type(key) is str or (type(key) is int and key.bit_length() < 60)
                table[key if is_plain else OTHER] = value
            return table
        case "APPEND" | "APPENDS", [list() as items, *more]:
            items += more
            return items
        case "BUILD", [dict() as table, _]:  # the versions of the layers
            return table
        case "BINPERSID", [("storage", _Global() as storage, *_)]:
            return storage
        case "REDUCE", [_Global("collections OrderedDict"), ()]:
            return {}
        case "REDUCE", [_Global("torch._utils _rebuild_tensor_v2"), (storage, _, shape, *_)]:
            return _stored(shape, _BY_STORAGE.get(getattr(storage, "name", "")))
        case "REDUCE", [_Global("torch._utils _rebuild_parameter"), (Stored() as tensor, *_)]:
            return tensor
    return OTHER
