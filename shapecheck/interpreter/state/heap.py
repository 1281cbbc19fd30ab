"""Everything that can change, with the trail that undoes it."""

from __future__ import annotations

from typing import Any

from shapecheck.interpreter.state.budget import Budget
from shapecheck.interpreter.state.history import AT_IMPORT, History
from shapecheck.interpreter.values import (
    MAX_ITEMS,
    MISSING,
    Cells,
    DictValue,
    Items,
    ListValue,
    Role,
    Value,
)
from shapecheck.tensors.unknowns import Many


class Heap:
    __slots__ = ("budget", "epoch", "epochs", "history", "timeless", "trail")

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.trail: list[tuple[Cells, Any, Value]] = []
        self.epoch = 0  # writes to cells born before it are trailed
        self.epochs = 0
        self.history = History()
        self.timeless = False  # what is made now belongs to every path

    def new_cells(self, role: Role, contents: Any = ()) -> Cells:
        cells = Cells(contents)
        cells.born = AT_IMPORT if self.timeless else self.epoch
        cells.role = role
        return cells

    def new_list(self, items: Items, is_iterator: bool = False) -> ListValue:
        return ListValue(self.new_cells(Role.SEQUENCE, {"items": bounded(items)}), is_iterator)

    def new_dict(self, contents: Any = (), is_set: bool = False) -> DictValue:
        return DictValue(self.new_cells(Role.CONTENTS, contents), is_set)

    def write(self, cells: Cells, key: Any, value: Value) -> None:
        if cells.born < self.epoch:
            self.trail.append((cells, key, cells.get(key, MISSING)))
            if cells.born == AT_IMPORT:
                self.history.note(cells, key)
        if value is MISSING:
            cells.pop(key, None)
        else:
            cells[key] = value

    def set_items(self, target: ListValue, items: Items) -> None:
        self.budget.steps -= len(items) >> 7
        self.write(target.cells, "items", bounded(items))


def bounded(items: Items) -> Items:
    return items if len(items) <= MAX_ITEMS else (*items[:2], Many())
