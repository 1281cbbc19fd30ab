"""What `open` returns."""

from typing import Any

import _shapecheck


class _File:
    def __init__(self, path: Any, name: Any, mode: Any, encoding: Any) -> None:
        self._file_path = path
        self._lines = None  # those that are left, once reading has begun
        self.name = name
        self.mode = mode
        self.encoding = encoding

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    def __iter__(self) -> Any:
        if self._lines is None:
            if "b" in self.mode:
                self._lines = _shapecheck.file_content(self)
            else:
                self._lines = _shapecheck.file_lines(self, self.encoding)
        return self._lines

    def __next__(self) -> Any:
        return next(self.__iter__())

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def read(self, size: Any = -1) -> Any:
        is_whole = self._lines is None and size == -1
        self._lines = _shapecheck.unknown()
        if not is_whole:
            return _shapecheck.unknown()
        if "b" in self.mode:
            return _shapecheck.file_content(self)
        return _shapecheck.file_text(self, self.encoding)

    def readline(self) -> Any:
        return next(self.__iter__(), "")

    def readlines(self) -> Any:
        return list(self.__iter__())

    def seek(self, offset: Any, whence: Any = 0) -> None:
        self._lines = None if offset == 0 and whence == 0 else _shapecheck.unknown()

    def write(self, text: Any) -> None:
        pass

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass
