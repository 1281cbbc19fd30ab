"""Abstract values.

Whatever the source fixes is the Python value itself: numbers, strings, None, tuples, slices and
ranges. Sizes, tensors and unknowns come from `tensors`. The rest is here. Everything that can
change lives in `Cells`, so that a branch can be undone.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from shapecheck.certainty.causes import Loss
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import either
from shapecheck.tensors.sizes import Poly, Size, Source, opaque
from shapecheck.tensors.unknowns import Many, Unknown
from shapecheck.tensors.whereabouts import of_derived, of_either

if TYPE_CHECKING:
    from shapecheck.interpreter.state.frame import Frame
    from shapecheck.interpreter.values.sources import SourceModule
    from shapecheck.rules.registry import Rule
    from shapecheck.syntax import nodes

Value = Any
Items = tuple[Value, ...]  # may hold `Many` runs
Keywords = dict[str, Value]

MISSING: Value = type("Missing", (), {"__repr__": lambda self: "MISSING"})()
OPEN = "**"  # a key that says there may be other keys, in a dict, an object or keyword arguments
CONSTANT_TYPES = frozenset({bool, int, float, str, type(None), type(...)})
MAX_ITEMS = 4096
MAX_TEXT = 20_000


class Role(Enum):
    """What a set of cells holds, which decides how two paths' versions of it are joined."""

    VARIABLES = auto()
    CONTENTS = auto()
    SEQUENCE = auto()
    FACTS = auto()
    TENSORS = auto()
    BOUNDS = auto()


class Cells(dict[Any, Value]):
    __slots__ = ("born", "role")
    born: int
    role: Role


class Condition(NamedTuple):
    """An undecided test: that `subject` is truthy, or with `positive` false, that it is not."""

    subject: Unknown
    positive: bool = True

    def negated(self) -> Condition:
        return Condition(self.subject, not self.positive)


class Choice(Unknown):
    """One of two values, as a condition decides."""

    __slots__ = ("condition", "depth", "no", "weight", "yes")

    def __init__(self, condition: Condition, yes: Value, no: Value) -> None:
        super().__init__(None, condition.subject.from_caller and is_from_caller(yes, no))
        self.condition = condition
        self.yes = yes
        self.no = no
        self.depth: int = 1 + getattr(yes, "depth", 0) + getattr(no, "depth", 0)
        self.weight = weight_of(yes, no)
        self.loss = _first_loss((yes, no, condition.subject))
        self.device = of_either(yes, no)

    @property
    def is_number(self) -> bool:
        return is_number(self.yes) and is_number(self.no)

    @property
    def kind(self) -> Kind | None:
        kind = kind_of(self.yes)
        return kind if kind is kind_of(self.no) else None

    def as_size(self) -> Size:
        if self._size is None:
            sizes = size_of(self.yes), size_of(self.no)
            self.from_caller = False  # the caller cannot choose it freely
            if sizes[0] is not None and sizes[1] is not None:
                self._size = either(sizes[0], sizes[1])
                if isinstance(self._size, int) or self._size in sizes:
                    self._size = None  # equal on this path only
        return super().as_size()


class Derived(Unknown):
    """The result of a pure operation on something unknown. Equal operands give the same object."""

    __slots__ = ("operands", "operator", "weight")

    def __init__(self, operator: str, operands: tuple[Value, ...], name: str | None) -> None:
        super().__init__(name, is_from_caller(*operands))
        self.operator = operator
        self.operands = operands
        self.weight = weight_of(*operands)
        self.loss = _first_loss(operands)
        self.device = of_derived(operator, operands)

    @property
    def is_number(self) -> bool:
        if self.operator in ARITHMETIC:
            return all(map(is_number, self.operands))
        return self.operator in NUMERIC_RESULTS or super().is_number

    @property
    def kind(self) -> Kind | None:
        if self.operator not in ARITHMETIC:
            return NUMERIC_RESULTS.get(self.operator)
        kinds = [kind_of(operand) for operand in self.operands]
        if Kind.COMPLEX in kinds:
            return Kind.COMPLEX if self.is_number else None
        if self.operator == "/" or Kind.FLOAT in kinds:
            return Kind.FLOAT if self.is_number else None
        return None if None in kinds or self.operator == "**" else Kind.INTEGER

    def as_size(self) -> Size:
        if self._size is None and self.operator in SIZE_ARITHMETIC:
            left, right = map(size_of, self.operands)
            if left is not None and right is not None and right != 0:
                self._size = SIZE_ARITHMETIC[self.operator](left, right)
        return super().as_size()


def _first_loss(parts: tuple[Value, ...]) -> Loss | None:
    for part in parts:
        if isinstance(part, Unknown) and part.loss is not None:
            return part.loss
    return None


def weight_of(*parts: Value) -> int:
    """How many steps a walk takes, which meets a shared part once for each of its uses."""
    weight = 1
    for part in parts:
        if type(part) is Derived or type(part) is Choice:
            weight += part.weight
    return weight


SIZE_ARITHMETIC: dict[str, Callable[[Size, Size], Size]] = {
    "+": lambda left, right: left + right,
    "-": lambda left, right: left - right,
    "*": lambda left, right: left * right,
    "//": lambda left, right: left // right,
    "%": lambda left, right: left % right,
}
ARITHMETIC = frozenset({*SIZE_ARITHMETIC, "/", "**"})
NUMERIC_RESULTS = {"int": Kind.INTEGER, "float": Kind.FLOAT, "not": Kind.BOOL, "number": None}


class Varying(Unknown):
    """What a generator changes while it is consumed, so that no two uses need see one size."""

    __slots__ = ()

    def as_size(self) -> Size:
        return opaque(least=None)


class External(Unknown):
    """Something from a library that is not read: a dotted name, or what came of using one."""

    __slots__ = ("is_object", "is_result", "path")

    def __init__(self, path: str, is_result: bool = False, loss: Loss | None = None) -> None:
        super().__init__(loss=loss)
        self.path = path
        self.is_result = is_result
        self.is_object = False  # known to be true, as an optimizer is


class Lazy:
    """A binding that is evaluated when it is first read."""

    __slots__ = ("compute", "value")

    def __init__(self, compute: Callable[[], Value]) -> None:
        self.compute: Callable[[], Value] | None = compute
        self.value: Value = MISSING  # also while it is being computed


@dataclass(eq=False, slots=True)
class ListValue:
    """A list, or an iterator with the items that it has left."""

    cells: Cells
    is_iterator: bool = False

    @property
    def items(self) -> Items:
        items: Items = self.cells["items"]
        return items


@dataclass(eq=False, slots=True)
class DictValue:
    cells: Cells
    is_set: bool = False


@dataclass(eq=False, slots=True)
class ClassValue:
    name: str
    cells: Cells
    mro: tuple[ClassValue, ...] = ()
    is_open: bool = False  # some base is unknown
    loss: Loss | None = None  # and why
    node: nodes.Class | None = None
    module: ModuleValue | None = None
    construct: Native | None = None  # for built-in classes: what calling one does
    intercepts: frozenset[str] = frozenset()  # which of __getattribute__ and __setattr__ it has

    def lookup(self, name: str, start: int = 0) -> Value:
        for base in self.mro[start:] if start else self.mro:
            if name in base.cells:
                return base.cells[name]
        return MISSING


@dataclass(eq=False, slots=True)
class Instance:
    cls: ClassValue
    cells: Cells
    payload: Value = None  # the list, dict or tuple inside an instance of a subclass of one


@dataclass(eq=False, slots=True)
class FunctionValue:
    node: nodes.Function
    scope: Frame
    defaults: dict[str, Value] | None  # None until they are first needed
    cells: Cells | None = None


@dataclass(eq=False, slots=True)
class Bound:
    function: Value
    receiver: Value


@dataclass(eq=False, slots=True)
class Native:
    """A function of Python's own, written as `function(frame, *args, **kwargs)`."""

    name: str
    function: Callable[..., Value]
    takes_runs: bool = False  # whether it copes with `Many` and with open keywords
    receiver: type | tuple[type, ...] | None = None  # what a method's first argument must be


@dataclass(eq=False, slots=True)
class Operator:
    name: str
    rules: list[Rule]


@dataclass(eq=False, slots=True)
class Property:
    getter: Value
    setter: Value = None
    is_cached: bool = False


@dataclass(eq=False, slots=True)
class Unbound:
    """A static method, or a class method."""

    function: Value
    takes_class: bool


@dataclass(eq=False, slots=True)
class Super:
    after: ClassValue
    receiver: Value


class Star(NamedTuple):
    """A star import, with its time in the heap's history if it was run in order."""

    node: nodes.ImportFrom
    time: int | None
    is_sure: bool


@dataclass(eq=False, slots=True)
class ModuleValue:
    source: SourceModule
    cells: Cells
    is_lazy: bool
    settled: set[str]
    executed: set[int]
    running: list[tuple[str, int]]  # the names being bound, each with its statement's position
    is_begun: bool = False
    cursor: int | None = None  # the statement in progress, while it runs in order
    times: list[int] = field(default_factory=list)  # of its statements, in the heap's history
    stars: list[Star] | None = None  # those that ran; None unless it runs in order


def is_number(value: Value) -> bool:
    return isinstance(value, int | float | Poly) or (isinstance(value, Unknown) and value.is_number)


def kind_of(value: Value) -> Kind | None:
    if isinstance(value, Unknown):
        return value.kind
    if isinstance(value, int | Poly):
        return Kind.BOOL if isinstance(value, bool) else Kind.INTEGER
    return Kind.FLOAT if isinstance(value, float) else None


def is_integer(value: Value) -> bool:
    return kind_of(value) is Kind.INTEGER or (isinstance(value, Unknown) and value.is_size)


def size_of(value: Value) -> Size | None:
    """The value as an integer, if it can be one."""
    if isinstance(value, int | Poly):
        return int(value) if isinstance(value, bool) else value
    if isinstance(value, Unknown) and value.kind is not Kind.FLOAT:
        return value.as_size()
    return None


def is_from_caller(*values: Value) -> bool:
    """Whether nothing but the source and an unseen caller's choices go into the values."""
    for value in values:
        if isinstance(value, Unknown):
            if not value.from_caller:
                return False
        elif isinstance(value, Poly):
            if any(symbol.source is Source.OPAQUE for symbol in value.symbols):
                return False
        elif isinstance(value, tuple) and not is_from_caller(*value):
            return False
    return True


def is_constant(value: Value) -> bool:
    return type(value) in CONSTANT_TYPES or (type(value) is tuple and all(map(is_constant, value)))


def has_runs(items: Items | list[Value]) -> bool:
    for item in items:  # noqa: SIM110 (this is hot, and `any` is three times slower)
        if isinstance(item, Many):
            return True
    return False


def is_too_nested(items: Items) -> bool:
    """Whether tuples within tuples, each counted as often as it occurs, are too many to walk."""
    pending, count = [item for item in items if type(item) is tuple], 0
    while pending and count <= 4 * MAX_ITEMS:
        inner = pending.pop()
        count += 1 + len(inner)
        pending += (item for item in inner if type(item) is tuple)
    return count > 4 * MAX_ITEMS


def payload_of(value: Value) -> Value:
    return value.payload if type(value) is Instance and value.payload is not None else value


def as_printed(value: Value) -> Value:
    """A path's text in place of the path."""
    is_path = type(value) is Instance and "__fspath__" in value.cls.cells
    return payload_of(value) if is_path else value


def is_record(value: Value) -> bool:
    """Whether this is a named tuple, which has nothing but its fields."""
    is_bare = type(value) is Instance and type(value.payload) is tuple and not value.cells
    return is_bare and value.cls.lookup("_fields") is not MISSING
