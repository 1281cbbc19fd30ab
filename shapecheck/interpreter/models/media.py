"""The headers of the images and sounds that code opens, and folders of classes."""

from __future__ import annotations

from pathlib import Path

from shapecheck.interpreter.models import folders, locations
from shapecheck.interpreter.models.plain import read_data, size_from
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers.media import read_picture, read_sound
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.unknowns import Unknown


def _lost_sizes(cause: Unknown, count: int) -> tuple[Value, ...]:
    return tuple(symbol(None, Source.OPAQUE, loss=cause.loss) for _ in range(count))


@native("_shapecheck.picture_header")
def _picture_header(frame: Frame, file: Value, as_pillow: bool) -> tuple[Value, ...]:
    """The mode, height and width. Other libraries may turn an image, or convert its colours."""
    found = read_data(frame, file, read_picture)
    if isinstance(found, Unknown) or not (as_pillow or found.is_plain):
        cause = found if isinstance(found, Unknown) else Unknown()
        return (cause, *_lost_sizes(cause, 2))
    sides = {"height": found.height, "width": found.width}
    return (found.mode, *(size_from(frame, file, name, size) for name, size in sides.items()))


@native("_shapecheck.sound_header")
def _sound_header(frame: Frame, file: Value) -> tuple[Value, ...]:
    """The numbers of channels and of frames, and the rate."""
    found = read_data(frame, file, read_sound)
    if isinstance(found, Unknown):
        return _lost_sizes(found, 3)
    return tuple(size_from(frame, file, name, size) for name, size in found._asdict().items())


@native("_shapecheck.class_folders")
def _class_folders(frame: Frame, root: Value) -> Value:
    """The sorted names of the folders in a folder, or an unknown."""
    run, path, listed = frame.run, locations.locate(frame, root), folders.names_in(frame, root)
    if isinstance(listed, Unknown):
        return listed
    if not run.options.read_data or isinstance(path, Unknown):
        return Unknown()
    names = [name for name in listed if run.loader.kind(str(Path(path, name))) == "folder"]
    is_known = names and isinstance(size_from(frame, root, "classes", len(names)), int)
    return run.heap.new_list(tuple(names)) if is_known else Unknown()
