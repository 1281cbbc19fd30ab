"""The writes to what imports made, so that an import evaluated late sees what it would have."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shapecheck.interpreter.values import MISSING, Cells, Value

AT_IMPORT = -1  # when the cells were born whose writes are kept


class History:
    __slots__ = ("_asked", "_horizon", "_latest", "is_paused", "writes")

    def __init__(self) -> None:
        self.writes: list[tuple[Cells, Any, Value]] = []  # each with the value that it replaced
        self.is_paused = False  # what is written now really happened earlier
        self._latest: dict[tuple[int, Any], int] = {}
        self._asked = 0
        self._horizon: int | None = None

    def now(self) -> int:
        if self._horizon is not None:
            return self._horizon
        self._asked = len(self.writes)
        return self._asked

    def note(self, cells: Cells, key: Any) -> None:
        if not self.is_paused and self._latest.get((id(cells), key), -1) < self._asked:
            self._latest[id(cells), key] = len(self.writes)
            self.writes.append((cells, key, cells.get(key, MISSING)))

    @contextmanager
    def rewound(self, time: int) -> Iterator[None]:
        outer = self._horizon, self.is_paused
        undone = [swap(*write) for write in reversed(self.writes[time : self._horizon])]
        self._horizon = time if self._horizon is None else min(time, self._horizon)
        self.is_paused = True
        try:
            yield
        finally:
            self._horizon, self.is_paused = outer
            for write in reversed(undone):
                swap(*write)


def swap(cells: Cells, key: Any, value: Value) -> tuple[Cells, Any, Value]:
    replaced = cells.get(key, MISSING)
    if value is MISSING:
        cells.pop(key, None)
    else:
        cells[key] = value
    return cells, key, replaced
