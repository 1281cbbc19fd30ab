from typing import Any

import _shapecheck

from .frame import DataFrame
from .labels import Index
from .series import Series
from .shared import is_a

__all__ = ["DataFrame", "Index", "Series"]


def read_csv(filepath_or_buffer: Any, **options: Any) -> Any:
    return DataFrame._of(_shapecheck.read_table(filepath_or_buffer, options))


def read_table(filepath_or_buffer: Any, **options: Any) -> Any:
    return read_csv(filepath_or_buffer, **{"sep": "\t", **options})


def read_parquet(*args: Any, **options: Any) -> Any:
    cause = _shapecheck.lost("unread-file", "of tables, only CSV files are read")
    return DataFrame._of(cause)


read_feather = read_parquet


def concat(objs: Any, axis: Any = 0, ignore_index: Any = False, **options: Any) -> Any:
    if options.keys() - {"sort", "copy"} or options.get("sort") or not is_a(objs, (list, tuple)):
        return _shapecheck.unknown()
    axis = {"index": 0, "columns": 1}.get(axis, axis)
    if axis == 0 and all(is_a(part, Series) for part in objs):
        parts = [_shapecheck.table_renamed(part, [0]) for part in objs]
        joined: Any = Series._of(_shapecheck.table_concatenated(parts, 0))
    elif axis == 1 or all(is_a(part, DataFrame) for part in objs):
        joined = DataFrame._of(_shapecheck.table_concatenated(objs, axis))
    else:
        return _shapecheck.unknown()
    if ignore_index and axis == 1:
        joined.columns = _shapecheck.unknown()
    return joined.reset_index(drop=True) if ignore_index and axis == 0 else joined


def get_dummies(
    data: Any, *, columns: Any = None, drop_first: Any = False, dtype: Any = None, **options: Any
) -> Any:
    if options.keys() - {"prefix"} or not is_a(data, (DataFrame, Series)):
        return DataFrame._of(_shapecheck.unknown())
    table = _shapecheck.table_dummies(data, columns, drop_first, is_a(data, Series), dtype)
    return DataFrame._of(_shapecheck.table_renamed(table, None) if options else table)


def factorize(values: Any, **options: Any) -> Any:
    return values.factorize(**options) if is_a(values, Series) else _shapecheck.unknown()


def to_datetime(arg: Any, *args: Any, **options: Any) -> Any:
    return arg._like(_shapecheck.table_blurred(arg)) if is_a(arg, Series) else _shapecheck.unknown()


to_numeric = to_datetime
