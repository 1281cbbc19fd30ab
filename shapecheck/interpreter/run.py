"""The state of one analysis: the heap with its undo trail, the call stack and the budget."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from shapecheck.findings.analysis import Failure, Site
from shapecheck.interpreter.naming import name_in_frame
from shapecheck.interpreter.recording import Recorder
from shapecheck.interpreter.sources import Loader, Options, SourceModule
from shapecheck.interpreter.values import (
    MAX_ITEMS,
    MISSING,
    Cells,
    ClassValue,
    Condition,
    Derived,
    DictValue,
    FunctionValue,
    Items,
    Lazy,
    ListValue,
    ModuleValue,
    Role,
    Value,
)
from shapecheck.tensors.scope import Scope
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

if TYPE_CHECKING:
    from shapecheck.interpreter.paths import Junction
    from shapecheck.syntax import nodes

T = TypeVar("T")

MAX_DERIVATION = 200
STEPS_PER_BINDING = 40_000
STEPS_FOR_ALL_BINDINGS = 1_000_000


class OutOfBudgetError(Exception):
    pass


class RaisedError(Exception):
    """The checked code raises on the current path."""

    def __init__(self, value: Value) -> None:
        self.value = value


class Guard(NamedTuple):
    """An undecided condition that the current path has taken to hold."""

    condition: Condition
    trusted: bool  # whether a failure under it is still worth reporting


class Frame:
    """A running function, class body, comprehension or module."""

    __slots__ = (
        "arguments", "caller", "cells", "declared", "depth", "function", "guards", "is_entry",
        "junctions", "module", "names", "node", "operands", "outer", "owner", "rounds", "run",
        "yields",
    )  # fmt: skip

    def __init__(
        self, run: Run, module: ModuleValue, cells: Cells, outer: Frame | None, caller: Frame | None
    ) -> None:
        self.run = run
        self.module = module
        self.cells = cells
        self.outer = outer
        self.caller = caller
        self.depth: int = caller.depth + 1 if caller else 0
        self.node: nodes.Node | None = None  # the operation in progress
        self.operands: Any = ()
        self.function: FunctionValue | None = None
        self.arguments: Iterable[Value] = ()
        self.owner: ClassValue | None = None  # the class whose body this is
        self.declared: dict[str, Cells] | None = None  # where `global` and `nonlocal` names live
        self.guards: list[Guard] = []
        self.junctions: list[Junction] = []
        self.rounds = 0  # loops being unrolled
        self.is_entry = False
        self.yields: ListValue | None = None
        self.names: dict[str, object] | None = None  # axes bound by shape annotations

    @property
    def visible(self) -> Frame | None:
        """The nearest frame that is not the prelude's."""
        frame: Frame | None = self
        while frame is not None and frame.module.source.is_prelude:
            frame = frame.caller
        return frame

    @property
    def site(self) -> Site | None:
        frame = self.visible
        return (frame.module.source.path, frame.node.id) if frame and frame.node else None

    def chain(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.caller


class Run(Scope):
    """Everything about one entry file. Nothing in it outlives that file's analysis."""

    known: Cells

    def __init__(self, entry: SourceModule, loader: Loader, options: Options) -> None:
        super().__init__()
        self.entry = entry
        self.loader = loader
        self.recorder = Recorder(entry, options)
        self.modules: dict[SourceModule, ModuleValue] = {}
        self.library: dict[str, Value] = {}
        self.replaced_methods: set[str] = set()  # of all tensors
        self.derived: dict[tuple[Any, ...], Derived] = {}
        self.meanings: dict[nodes.Node, Value] = {}  # of shape annotations
        self.inspections: set[Unknown] = set()  # what unknown code made of tensors or objects
        self.tested: set[Unknown] = set()
        self.versions: dict[Unknown, int] = {}

        self.trail: list[tuple[Cells, Any, Value]] = []
        self.epoch = 0  # writes to cells born before it are trailed
        self.epochs = 0
        self.timeless = False
        self.known = self.new_cells(Role.FACTS)
        self.truths = self.new_cells(Role.FACTS)
        self.narrowed = self.new_cells(Role.FACTS)
        self.replaced = self.new_cells(Role.TENSORS)
        self.ranged: list[Tensor] = []  # tensors whose range of values is claimed
        self.aliases: dict[Tensor, list[Tensor]] = {}  # groups that may be one object
        self.listed: list[Tensor] = []  # arrays whose elements are claimed
        self.stand_ins: dict[Tensor, Value] = {}  # each for any tensor of a layer
        self.operations = 0

        self.steps = 0
        self.reserve = 0
        self.binding_steps = STEPS_FOR_ALL_BINDINGS
        self.frame: Frame | None = None
        self.active: dict[nodes.Function, int] = {}  # how often each is on the stack
        self.definitions: dict[nodes.Node, Value] = {}  # the entry file's, before decoration
        self.visited: set[nodes.Function] = set()
        self.layer_depth: int | None = None  # how many more levels of layers may be built
        self.registries: dict[DictValue, SourceModule] = {}  # open global dicts, and their homes
        self.registering = False
        self.decorated: Value = MISSING  # what a decorator is being applied to
        self.entry_point: nodes.Function | None = None  # about to be called by nobody
        self.hazards = 0  # counts the places where an exception may have been raised
        self.handlers: list[tuple[Frame, frozenset[str]]] = []
        self.muted = 0
        self.autocast = 0
        self.is_exploring = False  # the top level is done
        self.failures: list[tuple[Failure, int]] = []  # each with the number of guards over it

    def new_cells(self, role: Role, contents: Any = ()) -> Cells:
        cells = Cells(contents)
        cells.born = 0 if self.timeless else self.epoch
        cells.role = role
        return cells

    def new_list(self, items: Items, is_iterator: bool = False) -> ListValue:
        return ListValue(self.new_cells(Role.SEQUENCE, {"items": bounded(items)}), is_iterator)

    def new_dict(self, contents: Any = (), is_set: bool = False) -> DictValue:
        return DictValue(self.new_cells(Role.CONTENTS, contents), is_set)

    def write(self, cells: Cells, key: Any, value: Value) -> None:
        if cells.born < self.epoch:
            self.trail.append((cells, key, cells.get(key, MISSING)))
        if value is MISSING:
            cells.pop(key, None)
        else:
            cells[key] = value

    def set_items(self, target: ListValue, items: Items) -> None:
        self.steps -= len(items) >> 7
        self.write(target.cells, "items", bounded(items))

    def current(self, tensor: Tensor) -> Tensor:
        """The tensor as it is now, after any operation that changed its shape in place."""
        now: Tensor = self.replaced.get(tensor, tensor)
        return now

    def forget_elements(self) -> None:
        """Some array was written to, and any other may share its memory."""
        while self.listed:
            self.listed.pop().elements = None

    def learn(self, key: object, value: object) -> None:
        self.write(self.known, key, value)

    def name_of(self, tensor: object) -> str | None:
        frame = self.frame and self.frame.visible
        return name_in_frame(frame, tensor) if frame else None

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfBudgetError

    def earn(self, steps: int) -> None:
        """Draw on the reserve. Only code that keeps producing shapes gets the whole budget."""
        steps = min(steps, self.reserve)
        self.reserve -= steps
        self.steps += steps

    def derive(self, operator: str, *operands: Value, name: str | None = None) -> Unknown:
        key = (operator, *map(_identity, operands))
        found = self.derived.get(key)
        if found is None:
            found = self.derived[key] = Derived(operator, operands, name)
            if found.weight > MAX_DERIVATION:
                operator = "number" if found.is_number else "long"
                found.operator, found.operands, found.weight = operator, (), 1
        return found

    def force(self, lazy: Lazy) -> Value:
        if lazy.compute is not None:
            compute, lazy.compute = lazy.compute, None
            lazy.value = self.at_import_time(compute, Unknown())
        return lazy.value

    def at_import_time(self, compute: Callable[[], T], fallback: T) -> T:
        """Evaluate what Python would have run on import: silently, and for every path at once."""
        saved = self.trail, self.epoch, self.timeless, self.steps, self.handlers, self.hazards
        surroundings = self.frame, self.active, self.autocast, self.layer_depth
        default_dtype = self.known.pop(type(self.default_dtype), None)
        self.trail, self.epoch, self.timeless, self.handlers = [], 0, True, []
        self.active, self.autocast, self.layer_depth = {}, 0, None
        self.steps = granted = min(
            STEPS_PER_BINDING * (1 + 4 * self.registering), self.binding_steps
        )
        self.muted += 1
        try:
            return compute()
        except (OutOfBudgetError, RaisedError):
            return fallback
        finally:
            self.muted -= 1
            self.binding_steps -= granted - self.steps
            self.trail, self.epoch, self.timeless, self.steps, self.handlers, self.hazards = saved
            self.frame, self.active, self.autocast, self.layer_depth = surroundings
            if default_dtype is not None:
                self.known[type(default_dtype)] = default_dtype


def bounded(items: Items) -> Items:
    return items if len(items) <= MAX_ITEMS else (*items[:2], Many())


def _identity(value: Value) -> Any:
    """A hashable stand-in that tells 1 from 1.0 and True."""
    if isinstance(value, tuple):
        return tuple(map(_identity, value))
    if isinstance(value, slice):
        return slice, _identity((value.start, value.stop, value.step))
    if isinstance(value, ListValue | DictValue):
        return object()  # mutable, so never the same twice
    return value if isinstance(value, Unknown | Poly | str) else (type(value), value)
