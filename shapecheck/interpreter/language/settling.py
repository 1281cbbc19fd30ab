"""Which of a round's changes are worth another round, and which can be foreseen."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapecheck.interpreter.flow.joins import same
from shapecheck.interpreter.flow.widening import Widener
from shapecheck.interpreter.language import rounds
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    Cells,
    Choice,
    Derived,
    DictValue,
    Instance,
    Items,
    ListValue,
    Role,
    Value,
    has_runs,
    is_number,
    kind_of,
)
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.sizes import Poly, Size, Source
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

MAX_DEPTH = 4

Write = tuple[Cells, Any, Value]


def foreseen(run: Run, widener: Widener, first_round: list[Write]) -> Iterator[Write]:
    """What was counted up or appended to in the first round will be again.

    `first_round` has the values that it replaced.
    """
    for cells, key, old in first_round:
        now: Value = cells.get(key, MISSING)
        if cells.role is Role.SEQUENCE:
            has_grown = len(now) > len(old) and same(now[: len(old)], old)
            if has_grown and not isinstance(now[-1], Many):
                yield cells, key, (*now, widener.run_of((), now[len(old) :]))
        elif _is_count(old) and _is_count(now) and old != now and _is_counted(run, key):
            yield cells, key, widener.distinct(old, now)


def _is_count(value: Value) -> bool:
    return type(value) in (int, float, Poly)


def _is_counted(run: Run, name: object) -> bool:
    read = (each for each in run.imports.modules if each.is_prelude or run.loader.is_own(each))
    return type(name) is str and any(name in rounds.counted_names(source) for source in read)


def steering(
    frame: Frame, node: rounds.Loop, widener: Widener, changed: list[Write]
) -> list[Write]:
    """The changes that can make the next round differ from the one that made them."""
    reads, vagueness = rounds.round_in(frame, node), _Vagueness(frame.run, widener)
    logs = [frame.cells.get(name) for name in reads.tallied if not reads.is_steered_by(name)]
    logs.append(frame.yields)

    def is_idle(cells: Cells, key: Any, value: Value) -> bool:
        old = cells.get(key, key if cells.role is Role.TENSORS else MISSING)
        if cells.role is Role.SEQUENCE:
            is_log = any(type(log) is ListValue and log.cells is cells for log in logs)
            if is_log and value and _is_plain(widener.summaries.get(value[-1])):
                return True
            return vagueness.of_items(old, value)
        if vagueness.was_as_vague(old, value):
            return True
        is_settled = key not in reads.tallied or _is_plain(value)
        return cells is frame.cells and is_settled and not reads.is_steered_by(key)

    return [write for write in changed if not is_idle(*write)]


class _Vagueness:
    """Whether a round knew no more of a value than the next one would."""

    def __init__(self, run: Run, widener: Widener) -> None:
        self.run = run
        self.widener = widener

    def was_as_vague(self, old: Value, new: Value, depth: int = 0) -> bool:
        if same(old, new):
            return True
        if depth > MAX_DEPTH:
            return False
        if type(old) is type(new) is Choice and old.yes is new.yes and old.yes in (MISSING, None):
            return self.was_as_vague(old.no, new.no, depth)
        if isinstance(old, Unknown):
            return isinstance(new, Unknown) and self._of_unknown(old, new)
        if type(old) is not type(new):
            return False
        if type(old) is Poly:
            return self._is_free(old)
        if type(old) is Tensor:
            return self._of_tensor(self.run.current(old), self.run.current(new))
        if type(old) is tuple:
            return self.of_items(old, new, depth + 1)
        if type(old) is ListValue:
            return self.of_items(old.items, new.items, depth + 1)
        if type(old) is DictValue or (type(old) is Instance and old.cls is new.cls):
            pairs = ((old.cells.get(key, MISSING), value) for key, value in new.cells.items())
            is_alike = type(old) is not Instance or self.was_as_vague(
                old.payload, new.payload, depth + 1
            )
            return is_alike and all(self.was_as_vague(*pair, depth + 1) for pair in pairs)
        return False

    def of_items(self, old: Items, new: Items, depth: int = 0) -> bool:
        if has_runs(old) and all(_is_unknown_number(self._element(each)) for each in new):
            return True  # as a window of scores
        return len(old) == len(new) and all(
            isinstance(one, Many) == isinstance(other, Many)
            and (one is other or self.was_as_vague(self._element(one), self._element(other), depth))
            for one, other in zip(old, new, strict=True)
        )

    def _element(self, item: Value) -> Value:
        if not isinstance(item, Many):
            return item
        return self.widener.summaries[item] if item in self.widener.summaries else item.element()

    def _of_tensor(self, old: Tensor, new: Tensor) -> bool:
        if len(old.dims) != len(new.dims) or old.dtype.kind is not new.dtype.kind:
            return False
        return all(map(self._of_size, old.dims, new.dims))

    def _of_size(self, old: Size | Lead, new: Size | Lead) -> bool:
        if isinstance(old, Lead) or isinstance(new, Lead):
            return type(old) is type(new)
        is_opaque = type(old) is Poly and old.symbol and old.symbol.source is Source.OPAQUE
        return old == new or bool(is_opaque)

    def _is_free(self, size: Poly) -> bool:
        symbol = next(iter(size.symbols))
        is_free = symbol.source is Source.OPAQUE and symbol.least is None
        return is_free and symbol not in self.run.known and type(size - Poly({(symbol,): 1})) is int

    def _of_unknown(self, old: Unknown, new: Unknown) -> bool:
        run = self.run
        if old in run.truths or old in run.narrowed or old.tensor is not None or old.is_size:
            return False
        if type(old) is not Choice:
            if is_number(old):
                return is_number(new) and old.kind in (None, new.kind)
            return type(old) is Unknown or type(old) is Derived
        if old.condition.subject in run.truths:
            return False
        arms = [arm for arm in (old.yes, old.no) if isinstance(arm, Unknown)]
        is_scalar = any(type(arm) is Tensor and not arm.dims for arm in (old.yes, old.no))
        is_flag = kind_of(old) is kind_of(new) is Kind.BOOL
        return is_flag or is_scalar or any(self._of_unknown(arm, new) for arm in arms)


def _is_unknown_number(value: Value) -> bool:
    return isinstance(value, Unknown) and value.tensor is None


def _is_plain(value: Value) -> bool:
    """Whether no size in it can differ from round to round."""
    if type(value) is Tensor:
        return all(type(size) is int for size in value.dims)
    return isinstance(value, Unknown | Poly | int | float)
