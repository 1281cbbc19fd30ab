"""`torch.save`, `torch.load` and safetensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, BinaryIO

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_ITEMS, OPEN, DictValue, Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers import checkpoints
from shapecheck.tensors.dtypes import ANY_DTYPE, BY_NAME
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

MAX_DEPTH = 4
MAX_VALUES = 20_000
MAX_KEY = 300
_ANYWHERE = "saved somewhere"


def _copied(frame: Frame, value: Value, depth: int = 0) -> Value:
    """The tensors and dicts in a value, as they are now."""
    value = settle(frame.run, value)
    if type(value) is Tensor:
        now = frame.run.current(value)
        return Tensor(now.dims, now.dtype, OPAQUE, is_numpy=now.is_numpy)
    if type(value) is not DictValue or value.is_set or depth > MAX_DEPTH:
        return Unknown()
    frame.run.budget.spend(len(value.cells) >> 3)
    cells = {key: _copied(frame, part, depth + 1) for key, part in value.cells.items()}
    is_sure = not any(isinstance(part, Unknown) for part in value.cells.values())
    return frame.run.heap.new_dict(cells if is_sure else {**cells, OPEN: Unknown()})


@native("torch.save safetensors.torch.save_file")
def _save(frame: Frame, obj: Value, f: Value = None, *args: Value, **options: Value) -> None:
    run, f = frame.run, options.get("filename", f)
    run.verdicts.hazards += 1
    path = locations.locate(frame, f)
    locations.note_written(frame, f)
    if type(path) is str:
        run.heap.write(run.files.cells, f"saved {path}", _copied(frame, obj))
    else:
        run.files.written.add(_ANYWHERE)


def _load(frame: Frame, file: Value, reader: Callable[[BinaryIO], Any]) -> Value:
    run, path = frame.run, locations.locate(frame, file)
    run.verdicts.hazards += 1
    if isinstance(path, Unknown):
        return path
    if _ANYWHERE in run.files.written:
        return locations.lost(frame, Cause.UNREAD_FILE, "the program may have saved over this file")
    saved = settle(run, run.files.cells.get(f"saved {path}"))
    if type(saved) in (DictValue, Tensor):
        return _copied(frame, saved)
    if not run.options.read_data:
        return locations.lost(frame, Cause.UNREAD_FILE, "checkpoints are not to be read")
    content = locations.read_file(frame, path, reader)
    return content if isinstance(content, Unknown) else _value_of(frame, content)


def _value_of(frame: Frame, content: Any) -> Value:
    """Text is left unknown. So are the numbers at the top, such as the epoch, which keep moving."""
    heap, room = frame.run.heap, MAX_VALUES

    def build(part: Any, depth: int) -> Value:
        nonlocal room
        if type(part) is checkpoints.Stored:
            return Tensor(part.shape, BY_NAME[part.dtype] if part.dtype else ANY_DTYPE, OPAQUE)
        if type(part) in (int, bool) and depth > 1 and part.bit_length() < 60:
            return part
        if type(part) not in (dict, list, tuple) or depth > MAX_DEPTH:
            return Unknown()
        if len(part) > min(MAX_ITEMS, room):
            return locations.lost(frame, Cause.UNREAD_FILE, "a checkpoint has too many entries")
        room -= len(part)
        if type(part) is dict:
            return heap.new_dict({_key(key): build(item, depth + 1) for key, item in part.items()})
        items = tuple(build(item, depth + 1) for item in part)
        return items if type(part) is tuple else heap.new_list(items)

    value = build(content, 0)
    if type(value) is DictValue and OPEN in value.cells:
        value.cells[OPEN] = Unknown()
    return value


def _key(key: Any) -> Any:
    is_name = type(key) is str and len(key) <= MAX_KEY and key.isprintable()
    return key if is_name or type(key) is int else OPEN


@native("torch.load")
def _torch_load(frame: Frame, f: Value, *args: Value, **options: Value) -> Value:
    return _load(frame, f, checkpoints.read_torch)


@native("safetensors.torch.load_file")
def _load_file(frame: Frame, filename: Value, *args: Value, **options: Value) -> Value:
    return _load(frame, filename, checkpoints.read_safetensors)
