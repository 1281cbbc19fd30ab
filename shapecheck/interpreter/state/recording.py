"""What an analysis notes besides failures: shapes at names, and how much was understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from shapecheck.findings.analysis import Binding, ShapeInfo, Site, Statistics
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values.sources import Options, SourceModule
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import is_usually_strided
from shapecheck.tensors.sizes import Size, symbols_in
from shapecheck.tensors.tensor import Tensor, spell_size

MAX_SHAPES_PER_NAME = 64


class Recorder:
    def __init__(self, entry: SourceModule, options: Options) -> None:
        self.entry = entry
        self.options = options
        self.wants_shapes = options.record_shapes or options.record_reads
        self.shapes: dict[tuple[str, Site, int | None], dict[ShapeInfo, None]] = {}
        self.operations: dict[int, bool] = {}  # by node: whether it was ever fully checked
        self.unknown_calls: dict[int, str] = {}
        self.succeeded: set[Site] = set()
        self.successes = 0
        self.passed_with_known_layout: set[Site] = set()
        self.out_of_budget = 0
        self.causes: dict[int, str] = {}  # of the operations that were never checked
        self._descriptions: dict[object, ShapeInfo] = {}

    def shape(
        self, module: SourceModule, name: str, node: int, statement: int | None, tensor: Tensor
    ) -> None:
        follows = self.options.record_imports and statement is not None and not module.is_prelude
        if (module is self.entry or follows) and not tensor.is_numpy:
            seen = self.shapes.setdefault((name, (module.path, node), statement), {})
            if len(seen) < MAX_SHAPES_PER_NAME:
                seen[self._described(tensor)] = None

    def note_success(self, frame: Frame) -> None:
        """An operation worked on real sizes, and so did the calls that lead to it."""
        self.successes += 1
        for outer in frame.chain():
            if outer.node is not None and not outer.module.source.is_prelude:
                if outer.worked is outer.node:
                    break
                outer.worked = outer.node
                self.succeeded.add((outer.module.source.path, outer.node.id))

    def _described(self, tensor: Tensor) -> ShapeInfo:
        """Judging symbolic strides is costly, and an editor asks at every read of a name."""
        layout = tensor.layout
        if tensor.rank is None or not layout.options:
            return describe(tensor)
        sizes = [*tensor.shape, *chain.from_iterable(layout.options)]
        sizes += map(resolve, sizes.copy())
        names = frozenset((part, part.name) for size in sizes for part in symbols_in(size))
        key = tensor.rank, *sizes, names, layout.assumed, tensor.dtype
        if key not in self._descriptions:
            self._descriptions[key] = describe(tensor)
        return self._descriptions[key]

    def bindings(self) -> list[Binding]:
        bindings = []
        for (name, site, statement), seen in self.shapes.items():
            informative = [info for info in seen if info.shape is not None] or list(seen)
            bindings.append(Binding(name, site, statement, tuple(informative)))
        return bindings

    def statistics(self) -> Statistics:
        checked = sum(self.operations.values())
        causes = dict(Counter(c for node, c in self.causes.items() if not self.operations[node]))
        calls = dict(Counter(self.unknown_calls.values()))
        return Statistics(
            checked, len(self.operations) - checked, calls, self.out_of_budget, causes
        )


def describe(tensor: Tensor) -> ShapeInfo:
    dtype = tensor.dtype.name if tensor.dtype.exact else None
    if tensor.rank is None:
        return ShapeInfo(None, dtype, tensor.contiguous, tail=_shown(tensor.known_tail))
    options, contiguous = tensor.stride_options, tensor.contiguous
    is_strided = (
        contiguous is not True
        and len(options) == 1
        and not tensor.layout.assumed
        and is_usually_strided(tensor.shape, options[0])
    )
    strides = _shown(options[0]) if is_strided else None
    return ShapeInfo(_shown(tensor.shape), dtype, contiguous, strides)


def _shown(sizes: Sequence[Size]) -> tuple[int | str | None, ...]:
    texts = map(spell_size, sizes)
    return tuple(int(text) if text.isdigit() else None if "?" in text else text for text in texts)
