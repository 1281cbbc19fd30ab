"""The state of one analysis."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath
from typing import TypeVar

from shapecheck.certainty.assumptions import Assumption
from shapecheck.interpreter import budgets
from shapecheck.interpreter.state.bounds import SymbolFields
from shapecheck.interpreter.state.budget import Budget, OutOfBudgetError
from shapecheck.interpreter.state.evaluator import Evaluator
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.state.heap import Heap
from shapecheck.interpreter.state.ledgers import (
    Excursion,
    Exploration,
    Files,
    Givens,
    Imports,
    Tensors,
    Unknowns,
    Verdicts,
)
from shapecheck.interpreter.state.memory import Memory
from shapecheck.interpreter.state.placing import Placing
from shapecheck.interpreter.state.progress import Progress
from shapecheck.interpreter.state.recording import Recorder
from shapecheck.interpreter.values import (
    Cells,
    Lazy,
    Role,
    Value,
    queries,
)
from shapecheck.interpreter.values.naming import name_in_frame, size_in_frames
from shapecheck.interpreter.values.sources import Loader, Options, SourceModule
from shapecheck.readers.command import Command
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import ANY_DEVICE
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.scope import Scope
from shapecheck.tensors.sizes import Source, Symbol
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

T = TypeVar("T")


class Run(Scope):
    """Everything about one entry file. Nothing in it outlives that file's analysis."""

    known: Cells

    def __init__(
        self,
        entry: SourceModule,
        loader: Loader,
        options: Options,
        evaluator: Evaluator,
        command: Command | None = None,
    ) -> None:
        super().__init__()
        self.entry = entry
        self.loader = loader
        self.options = options
        self.evaluator = evaluator
        self.command = command
        self.sweep: list[Command] = []  # the runs that the command stands for, if it is a sweep
        self.givens = Givens()
        self.progress = Progress()
        self.lasting: set[Assumption] = set()  # of the top level and imports, so of every scenario
        self.recorder = Recorder(entry, options)
        self.budget = Budget()
        self.heap = heap = Heap(self.budget)
        self.imports = Imports()
        self.files = Files(heap.new_cells(Role.VARIABLES, {"folder": None}))
        self.tensors = Tensors(heap.new_cells(Role.TENSORS))
        self.placing = Placing(heap)
        self.unknowns = Unknowns()
        self.derive = self.unknowns.derive
        self.verdicts = Verdicts()
        self.exploration = Exploration()
        self.memory = Memory()
        self.excursion = Excursion()

        self.known = heap.new_cells(Role.FACTS)
        self.truths = heap.new_cells(Role.FACTS)
        self.narrowed = heap.new_cells(Role.FACTS)
        self.bounds = SymbolFields()
        self.meanings: dict[nodes.Node, Value] = {}  # of shape annotations

        self.frame: Frame | None = None
        self.active: dict[nodes.Function, int] = {}  # how often each is on the stack
        self.autocast = 0

    @property
    def folder(self) -> str:
        """The working directory. A script without a command is taken to run where it lies."""
        return self.command.folder if self.command else str(PurePath(self.entry.path).parent)

    @property
    def default_device(self) -> Device:
        return self.placing.default_device

    @property
    def device_of_new_tensors(self) -> Device:
        """The prelude also makes tensors that only stand for what a library computes."""
        source = self.frame.module.source if self.frame else None
        is_stand_in = source and source.is_prelude and not source.name.startswith("torchvision")
        return ANY_DEVICE if is_stand_in else self.placing.default_device

    @property
    def tracks_gradients(self) -> bool:
        return not self.presumed and self.placing.tracks_gradients

    @property
    def layers_may_have_moved(self) -> bool:
        return not self.placing.tracks_layers

    def set_default_device(self, device: Device) -> None:
        self.placing.set_default_device(device)

    def stop_tracking_gradients(self) -> None:
        self.placing.lose_gradients()

    def current(self, tensor: Tensor) -> Tensor:
        """The tensor as it is now, after any operation that changed its shape in place."""
        now: Tensor = self.tensors.replaced.get(tensor, tensor)
        return now

    def learn(self, key: object, value: object) -> None:
        self.heap.write(self.known, key, value)
        if type(value) is int and type(key) is Symbol and key.source is Source.OPAQUE:
            self.progress.taken_on_trust = key

    def bound(self, symbol: Symbol, field: str, value: object) -> None:
        self.heap.write(self.bounds, (symbol, field), value)

    def may_autocast(self) -> bool:
        if self.presumed or self.autocast or self.verdicts.unread_managers or self.frame is None:
            return True
        functions = (outer.function.node for outer in self.frame.chain() if outer.function)
        decorators = (
            queries.last_name(each) or "" for node in functions for each in node.decorators
        )
        return any("autocast" in name or "custom_fwd" in name for name in decorators)

    def name_of(self, tensor: object) -> str | None:
        frame = self.frame and self.frame.visible
        return name_in_frame(frame, tensor) if frame else None

    def name_of_size(self, symbol: Symbol) -> str | None:
        return size_in_frames(self.frame, symbol) if self.frame else None

    def force(self, lazy: Lazy) -> Value:
        if lazy.compute is not None:
            compute, lazy.compute = lazy.compute, None
            lazy.value = self.at_import_time(compute, Unknown())
        return lazy.value

    def at_import_time(self, compute: Callable[[], T], fallback: T, is_now: bool = False) -> T:
        """Evaluate what Python would have run on import: silently, and for every path at once."""
        heap, budget, verdicts, exploration = (
            self.heap,
            self.budget,
            self.verdicts,
            self.exploration,
        )
        path = heap.trail, heap.epoch, heap.timeless
        pending = budget.steps, verdicts.handlers, verdicts.hazards, verdicts.is_muted
        surroundings = self.frame, self.active, self.autocast, exploration.layer_depth
        default_dtype = self.known.pop(type(self.default_dtype), None)
        heap.trail, heap.epoch, heap.timeless = [], 0, True
        was_paused = heap.history.is_paused
        heap.history.is_paused = was_paused or not is_now
        verdicts.handlers, verdicts.is_muted = [], True
        assumed, self.assumed = self.assumed, set()
        self.active, self.autocast, exploration.layer_depth = {}, 0, None
        budget.steps = granted = min(
            budgets.STEPS_PER_BINDING * (1 + 4 * self.imports.registering), budget.for_imports
        )
        try:
            return compute()
        except (OutOfBudgetError, RaisedError):
            return fallback
        finally:
            self.lasting |= self.assumed
            self.assumed |= assumed
            budget.for_imports -= granted - budget.steps
            heap.trail, heap.epoch, heap.timeless = path
            heap.history.is_paused = was_paused
            budget.steps, verdicts.handlers, verdicts.hazards, verdicts.is_muted = pending
            self.frame, self.active, self.autocast, exploration.layer_depth = surroundings
            if default_dtype is not None:
                self.known[type(default_dtype)] = default_dtype
