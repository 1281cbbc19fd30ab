"""What an analysis notes besides failures: shapes at names, and how much was understood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.findings.analysis import Binding, Failure, ShapeInfo, Site, Statistics
from shapecheck.findings.coverage import Lost
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.sightings import NOTHING_KNOWN, Basis, Sightings
from shapecheck.interpreter.values.sources import Options, SourceModule
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import is_usually_strided
from shapecheck.tensors.sizes import Size, symbols_in
from shapecheck.tensors.tensor import Tensor, spell_size
from shapecheck.tensors.unknowns import Unknown


class Recorder:
    def __init__(self, entry: SourceModule, options: Options) -> None:
        self.entry = entry
        self.options = options
        self.wants_shapes = options.record_shapes or options.record_reads
        self.shapes: dict[tuple[str, Site, int | None], dict[Basis, Sightings]] = {}
        self.basis = Basis.SYMBOLS  # of the scenario in progress
        self.operations: dict[int, bool] = {}  # by node: whether it was ever fully checked
        self.unknown_calls: dict[int, str] = {}
        self.succeeded: set[Site] = set()
        self.stale: dict[tuple[Site, bool], Failure | None] = {}  # for real and presumed calls
        self.successes = 0
        self.passed_with_known_layout: set[Site] = set()
        self.out_of_budget = 0
        self.causes: dict[int, str] = {}  # of the operations that were never checked
        self._descriptions: dict[object, ShapeInfo] = {}

    def shape(
        self, frame: Frame, name: str, node: int, statement: int | None, value: Tensor | Unknown
    ) -> None:
        module, options = frame.module.source, self.options
        if module is not self.entry and (statement is None or not self._follows(frame)):
            return
        by_basis = self.shapes.setdefault((name, (module.path, node), statement), {})
        basis = self.basis if frame.run.presumed else Basis.RUN
        function = next((f.function.node for f in _scopes(frame) if f.function), None)
        seen = by_basis.setdefault(basis, Sightings(function.id if function else None))
        if isinstance(value, Tensor):
            if not value.is_numpy:
                loss = (value.loss or _loss_of_sizes(value)) if options.explain_shapes else None
                seen.add(self._described(value), loss)
        elif value.loss is not None and options.explain_shapes:
            if value.loss.cause is Cause.FAILURE or (function and function.name == "forward"):
                seen.add(NOTHING_KNOWN, value.loss)
            seen.unknown = seen.unknown or value

    def _follows(self, frame: Frame) -> bool:
        """Of the project's other files a real run is always noted, as they may be listed too."""
        run, module = frame.run, frame.module.source
        if self.options.record_imports:
            return not module.is_prelude
        return self.options.explain_shapes and not run.presumed and run.loader.is_own(module)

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

    def stale_comments(self) -> list[Failure]:
        return [f for (site, _), f in self.stale.items() if f and site not in self.succeeded]

    def bindings(self) -> list[Binding]:
        bindings = []
        for (name, site, statement), by_basis in self.shapes.items():
            bases = [basis for basis in sorted(by_basis) if by_basis[basis].shown]
            if not bases:
                continue
            # An editor would rather have a symbolic shape than none.
            basis = next((each for each in bases if by_basis[each].ranked), bases[0])
            basis = Basis.RUN if self.options.explain_shapes and Basis.RUN in bases else basis
            seen = by_basis[basis]
            function = seen.function if self.options.explain_shapes else None
            loss = next(filter(None, seen.shown.values()), None)
            lost = lost_at(loss, site) if loss else None
            is_real = basis is Basis.RUN
            bindings.append(Binding(name, site, statement, (*seen.shown,), is_real, function, lost))
        return bindings

    def statistics(self) -> Statistics:
        checked = sum(self.operations.values())
        causes = dict(Counter(c for node, c in self.causes.items() if not self.operations[node]))
        calls = dict(Counter(self.unknown_calls.values()))
        return Statistics(
            checked, len(self.operations) - checked, calls, self.out_of_budget, causes
        )


def _scopes(frame: Frame | None) -> Iterator[Frame]:
    while frame is not None:
        yield frame
        frame = frame.outer


def _loss_of_sizes(tensor: Tensor) -> Loss | None:
    symbols = (part for size in tensor.known_tail for part in symbols_in(size))
    return next((part.loss for part in symbols if part.loss), None)


def lost_at(loss: Loss, otherwise: tuple[str, int | None]) -> Lost:
    path, node = loss.site or otherwise
    return Lost(path=path, node=node, cause=loss.cause, detail=loss.detail, advice="")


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
