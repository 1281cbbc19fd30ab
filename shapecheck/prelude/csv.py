from typing import Any

import _shapecheck


def reader(csvfile: Any, *args: Any, delimiter: Any = ",", **options: Any) -> Any:
    is_file = _shapecheck.is_known(csvfile) and hasattr(csvfile, "_file_path")
    if not is_file:
        return _shapecheck.unknown()
    is_fresh = csvfile._lines is None
    csvfile._lines = _shapecheck.unknown()
    if args or options or not is_fresh:
        return _shapecheck.unknown()
    return _shapecheck.csv_rows(csvfile, delimiter, csvfile.encoding)
