"""Arrays that NumPy and h5py read from files, and the files that NumPy writes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from shapecheck.certainty.causes import Loss
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.plain import placed, plain, read_data, size_from
from shapecheck.interpreter.models.tables import dialect_of
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers.arrays import Stored, read_numpy
from shapecheck.readers.delimited import Scan, read_rows, typed
from shapecheck.readers.errors import ReadError
from shapecheck.rules.numpy.arrays import as_dims, new_array, unknown_array
from shapecheck.rules.numpy.dtypes import SCALAR_TYPES, as_dtype
from shapecheck.rules.tables import table as tables
from shapecheck.tensors.dtypes import ANY_DTYPE, FLOAT64, DType
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE
from shapecheck.tensors.pools import MAX_MAGNITUDE, Pool, span_of
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown

MAX_LISTED_ROWS = 1000

_LOADTXT = "dtype comments delimiter converters skiprows usecols unpack ndmin encoding max_rows"
_GENFROMTXT = "dtype comments delimiter skip_header"
_UNDERSTOOD = frozenset(
    "dtype comments delimiter skiprows skip_header usecols ndmin encoding max_rows".split()
)


def _stored_array(frame: Frame, file: Value, name: str, stored: Stored) -> Value:
    dims = [size_from(frame, file, f"{name}.shape[{n}]", s) for n, s in enumerate(stored.shape)]
    dtype = SCALAR_TYPES.get(stored.dtype, ANY_DTYPE)
    array = new_array(dims, dtype, OPAQUE if stored.is_fortran else CONTIGUOUS)
    values = stored.values
    if values and max(max(values), -min(values)) < MAX_MAGNITUDE:
        width = stored.shape[1] if len(dims) == 2 and not stored.is_fortran else 0
        if 0 < width <= tables.MAX_FOLLOWED_COLUMNS:
            spans = tuple(span_of(values[place::width]) for place in range(width))
            array.pool = Pool(spans, by_column=True, is_whole=True)
        else:
            pool = Pool((span_of(values),), is_whole=True)
            array.pool = pool if len(dims) == 1 else pool.flat()
    return placed(frame, array)


@native("numpy.load")
def _load(
    frame: Frame, file: Value, mmap_mode: Value = None, *args: Value, **named: Value
) -> Value:
    if plain(frame, mmap_mode) not in (None, "r", "c"):
        locations.note_written(frame, file)
    found = read_data(frame, file, read_numpy)
    if isinstance(found, Stored):
        return _stored_array(frame, file, "array", found)
    if isinstance(found, Unknown):
        return found
    arrays = {name: _stored_array(frame, file, name, stored) for name, stored in found.items()}
    archive = library.resolve(frame.run, "numpy.NpzFile")
    return calls.call(frame, archive, [frame.run.heap.new_dict(arrays)], {})


@native("_shapecheck.hdf5_index")
def _hdf5_index(frame: Frame, file: Value) -> Value:
    from shapecheck.readers.hdf5 import read_hdf5

    found = read_data(frame, file, read_hdf5)
    return found if isinstance(found, Unknown) else _Index(file, found)


class _Index:
    def __init__(self, file: Value, members: dict[str, Stored | None]) -> None:
        self.file = file
        self.members = members


@native("_shapecheck.hdf5_member")
def _hdf5_member(frame: Frame, index: Value, name: Value) -> Value:
    """An array, None for a group, or an unknown."""
    index, name = plain(frame, index), plain(frame, name)
    if not isinstance(index, _Index) or type(name) is not str:
        return Unknown(loss=getattr(index, "loss", None))
    name = "/".join(filter(None, name.split("/")))
    if stored := index.members.get(name):
        return _stored_array(frame, index.file, name, stored)
    return None if any(other.startswith(f"{name}/") for other in index.members) else Unknown()


@native("numpy.save numpy.savez numpy.savez_compressed numpy.savetxt", takes_runs=True)
def _save(frame: Frame, file: Value = None, *args: Value, **named: Value) -> None:
    locations.note_written(frame, named.get("fname") if file is None else file)


@native("numpy.memmap")
def _memmap(
    frame: Frame,
    filename: Value,
    dtype: Value = "uint8",
    mode: Value = "r+",
    offset: Value = 0,
    shape: Value = None,
    order: Value = "C",
) -> Value:
    if plain(frame, mode) == "w+":
        locations.note_written(frame, filename)
    element, shape = as_dtype(plain(frame, dtype)), plain(frame, shape)
    try:
        dims = (opaque(),) if shape is None else as_dims(shape)
    except UndecidedError:
        return Unknown()
    return placed(frame, new_array(dims, element, CONTIGUOUS if order == "C" else OPAQUE))


@native("numpy.fromfile")
def _fromfile(
    frame: Frame, file: Value, dtype: Value = None, *args: Value, **named: Value
) -> Value:
    element = as_dtype(plain(frame, dtype))
    array = unknown_array() if element is ANY_DTYPE else new_array((opaque(least=0),), element)
    return placed(frame, array)


def _read_text(names: str, frame: Frame, fname: Value, *args: Value, **named: Value) -> Value:
    given = dict(zip(names.split(), args, strict=False)) | named
    options = {name: plain(frame, value) for name, value in given.items()}
    is_typeless = names is _GENFROMTXT and options.get("dtype", float) is None
    if is_typeless or options.keys() & {"names", "unpack"} or len(args) > len(names.split()):
        return Unknown()
    dtype = as_dtype(options.get("dtype"))
    dialect = dialect_of(
        options.get("delimiter"),
        options.get("encoding"),
        quote=None,
        comment=options.get("comments", "#"),
    )
    if dialect is None or dtype is ANY_DTYPE or not _is_understood(options):
        return placed(frame, _unread(dtype, options, None))
    found = read_data(frame, fname, lambda stream: _matrix(read_rows(stream, dialect), options))
    if isinstance(found, Unknown):
        return placed(frame, _unread(dtype, options, found.loss))
    columns = len(found.columns)
    if not isinstance(size_from(frame, fname, "columns", columns), int):
        return placed(frame, _unread(dtype, options, None))
    is_column = columns == 1 and options.get("ndmin") != 2
    array = tables.array(found, is_column, dtype)
    array.layout = CONTIGUOUS if names is _LOADTXT else OPAQUE
    if found.rows == 1 and options.get("ndmin") != 2:
        array = new_array((columns,) if columns > 1 or options.get("ndmin") else (), dtype)
    return placed(frame, array)


native("numpy.loadtxt")(partial(_read_text, _LOADTXT))
native("numpy.genfromtxt")(partial(_read_text, _GENFROMTXT))


def _is_understood(options: dict[str, Any]) -> bool:
    columns = options.get("usecols", ())
    numbers = [options.get(name, 0) for name in ("skiprows", "skip_header", "ndmin", "max_rows")]
    places = columns if isinstance(columns, tuple | list | range) else [columns]
    is_plain = all(type(number) is int for number in (*numbers, *places)) and min(numbers) >= 0
    has_comments = isinstance(options.get("comments", "#"), str | None)
    return options.keys() <= _UNDERSTOOD and is_plain and has_comments


def _unread(dtype: DType, options: dict[str, Any], loss: Loss | None) -> Tensor:
    """A single row or column has no axis of its own, so the rank is the file's to decide."""
    array = unknown_array(dtype)
    if options.get("ndmin") == 2 and dtype is not ANY_DTYPE:
        array = new_array((opaque(), tables.width(tables.unknown(loss))), dtype)
    array.loss = loss
    return array


def _matrix(scan: Scan, options: dict[str, Any]) -> tables.Table:
    skipped = options.get("skiprows", options.get("skip_header", 0))
    rows = [row for row in scan.rows[skipped:] if len(row) > 1 or "".join(row).strip()]
    is_complete = scan.is_complete or options.get("max_rows", len(rows) + 1) <= len(rows)
    rows = rows[: options.get("max_rows")]
    if len({len(row) for row in rows}) != 1 or (len(rows) < 2 and not is_complete):
        raise ReadError("has no rows, or rows of different lengths")
    texts: list[Sequence[str]] = list(zip(*rows, strict=True))
    if "usecols" in options:
        chosen = options["usecols"]
        places = chosen if isinstance(chosen, tuple | list | range) else [chosen]
        if not places or not all(-len(texts) <= place < len(texts) for place in places):
            raise ReadError("lacks a column that the code names")
        texts = [texts[place] for place in places]
    count: Size = len(rows) if is_complete else opaque() + 1
    return tables.Table(tuple(_numbers(column, is_complete) for column in texts), count)


def _numbers(texts: Sequence[str], is_complete: bool) -> tables.Column:
    kind, cells = typed(texts) if is_complete else ("unclear", ())
    return tables.Column(None, FLOAT64, cells if kind in ("integer", "float") else None)


@native("_shapecheck.csv_rows")
def _csv_rows(frame: Frame, file: Value, delimiter: Value, encoding: Value) -> Value:
    """The rows that `csv.reader` gives, if the file is short."""
    dialect = dialect_of(plain(frame, delimiter), plain(frame, encoding))
    if dialect is None or dialect.delimiter is None:
        return Unknown()
    scan = read_data(frame, file, partial(read_rows, dialect=dialect))
    if isinstance(scan, Unknown):
        return scan
    heap = frame.run.heap
    rows: list[Value] = [heap.new_list(tuple(row)) for row in scan.rows[:MAX_LISTED_ROWS]]
    frame.run.budget.spend(len(rows))
    if not scan.is_complete or len(scan.rows) > MAX_LISTED_ROWS:
        widths = {len(row) for row in scan.rows}
        width = widths.pop() if scan.is_complete and len(widths) == 1 else None
        rows[2:] = [Many(partial(_some_row, frame, width))]
    return heap.new_list(tuple(rows), is_iterator=True)


def _some_row(frame: Frame, width: int | None) -> Value:
    if width is None:
        return Unknown()
    return frame.run.heap.new_list(tuple(Unknown() for _ in range(width)))
