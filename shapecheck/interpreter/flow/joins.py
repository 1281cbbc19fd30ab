"""One value that stands for two: after an undecided branch, or as one of a list's elements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, TypeVar

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.state.bounds import on_either_path
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    OPEN,
    Bound,
    Choice,
    Condition,
    FunctionValue,
    Instance,
    Items,
    Lazy,
    Role,
    Value,
    has_runs,
    is_number,
    is_record,
    kind_of,
)
from shapecheck.tensors.bounds import at_least
from shapecheck.tensors.devices import ANY_DEVICE, either_device, either_setting
from shapecheck.tensors.dtypes import Device, DType, Kind, either_dtype
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS, OPAQUE, Layout, layout_of
from shapecheck.tensors.pools import either_label, either_pool
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, TorchSize, resolve_dims
from shapecheck.tensors.unknowns import Element, Lead, Many, Number, Unknown

T = TypeVar("T")
Facts = dict[Any, Any]

MAX_CHOICE_DEPTH = 6
MAX_VARIANTS = 64
MAX_CALLABLES = 32


def same(left: Value, right: Value) -> bool:
    if left is right:
        return True
    kind = type(left)
    if kind is not type(right):
        return False
    if kind is Bound:
        return left.function is right.function and left.receiver is right.receiver
    if isinstance(left, tuple):
        return len(left) == len(right) and all(map(same, left, right))
    return (kind in CONSTANT_TYPES or kind in (Poly, range)) and left == right


class Joiner:
    """Joins the values of two paths. The left one is taken where `condition` holds."""

    def __init__(
        self, run: Run, condition: Condition | None = None, facts: tuple[Facts, Facts] = ({}, {})
    ) -> None:
        self.run = run
        self.condition = condition or Condition(Unknown())
        self.facts = facts
        self.sizes: dict[tuple[Size, Size], Size] = {}

    def cell(self, role: Role, key: Any, left: Value, right: Value) -> Value:
        if same(left, right):
            return left
        if role is Role.FACTS:
            return MISSING
        if role is Role.BOUNDS:
            return on_either_path(key, left, right)
        if role is Role.SEQUENCE:
            return self.items(left, right)
        if role is Role.TENSORS:
            return self.tensor(key if left is MISSING else left, key if right is MISSING else right)
        if left is MISSING or right is MISSING:
            if role is Role.VARIABLES or key == OPEN:
                return right if left is MISSING else left
            return Choice(self.condition, left, right)
        return self.value(left, right)

    def value(self, left: Value, right: Value) -> Value:
        if same(left, right):
            return left
        if type(left) is Tensor or type(right) is Tensor:
            tensors = [self._as_tensor(side, self.facts[n]) for n, side in enumerate((left, right))]
            if tensors[0] and tensors[1] and tensors[0].is_numpy == tensors[1].is_numpy:
                return self.tensor(tensors[0], tensors[1])
        elif type(left) is type(right):
            if type(left) in (tuple, TorchSize) and len(left) == len(right):
                if not has_runs(left) and not has_runs(right):
                    joined = tuple(map(self.value, left, right))
                    return left if same(joined, tuple(left)) else type(left)(joined)
            elif type(left) is DType:
                return either_dtype(left, right)
            elif type(left) is Device:
                return either_setting(left, right)
            elif is_record(left) and is_record(right) and left.cls is right.cls:
                fields = self.value(left.payload, right.payload)
                if fields is left.payload:
                    return left
                if type(fields) is tuple:
                    return Instance(left.cls, left.cells, fields)
            elif type(left) is Instance and left.cls is right.cls and self._are_alike(left, right):
                return left
        return self.distinct(left, right)

    def _are_alike(self, left: Instance, right: Instance) -> bool:
        """A prelude class may name the attributes that tell its objects apart, as pictures do."""
        names = left.cls.cells.get("_alike_by")
        names = self.run.force(names) if type(names) is Lazy else names
        if type(names) is not tuple or not left.cells.keys() == right.cells.keys() == set(names):
            return False
        pairs = ((left.cells[name], right.cells[name]) for name in names)
        return all(
            same(one, other)
            or (
                type(one) is type(other) is Tensor
                and (one.dims, one.dtype, one.loss) == (other.dims, other.dtype, other.loss)
            )
            for one, other in pairs
        )

    def distinct(self, left: Value, right: Value) -> Value:
        if isinstance(left, int | Poly) and isinstance(right, int | Poly):
            shared = self._valid_for_both(left, right, resolve)
            if shared is not None and bool not in (type(left), type(right)):
                return shared
            if (label := either_label(left, right)) is not None:
                return label
        if type(left) is Choice and left.condition == self.condition:
            left = left.yes
        if type(right) is Choice and right.condition == self.condition:
            right = right.no
        choice = Choice(self.condition, left, right)
        return choice if choice.depth <= MAX_CHOICE_DEPTH else blurred(left, right)

    def items(self, left: Items, right: Items) -> Items:
        if len(left) == len(right) and not has_runs(left) and not has_runs(right):
            return tuple(map(self.item, left, right))
        if same(left, right):
            return left
        shorter = min(len(left), len(right))
        head = next((n for n in range(shorter) if not same(left[n], right[n])), shorter)
        if head and isinstance(left[head - 1], Many) and len(left) != len(right):
            head -= 1
        tail = next((n for n in range(shorter - head) if not same(left[~n], right[~n])), None)
        tail = shorter - head if tail is None else tail
        if tail and isinstance(left[-tail], Many) and len(left) != len(right):
            tail -= 1  # a list that grows at its front
        middles = left[head : len(left) - tail], right[head : len(right) - tail]
        return (*left[:head], self.run_of(*middles), *left[len(left) - tail :])

    def item(self, left: Value, right: Value) -> Value:
        """Tensors of two ranks are kept apart in a list, as it may be stacked."""
        if type(left) is Tensor and type(right) is Tensor and left is not right:
            ranks = {self.run.current(side).rank for side in (left, right)}
            if len(ranks) == 2 and None not in ranks:
                return Choice(self.condition, left, right)
        return self.value(left, right)

    def run_of(self, left: Items, right: Items) -> Many:
        element = any_of(self.run, (*left, *right))
        return Many(element, conditional=True)

    def tensor(self, left: Tensor, right: Tensor) -> Tensor:
        left, right = self.run.current(left), self.run.current(right)
        dims = self.dims(left.dims, right.dims)
        dtype = either_dtype(left.dtype, right.dtype)
        layout = _either_layout(left, right, dims)
        pool = either_pool(left.pool, right.pool)
        is_alike = left.is_registered == right.is_registered  # or a module would move just one
        device = either_device(left.device, right.device) if is_alike else ANY_DEVICE
        requires_grad = left.requires_grad and right.requires_grad
        if (
            (dims, dtype, layout) == (left.dims, left.dtype, left.layout)
            and (device, requires_grad) == (left.device, left.requires_grad)
            and not left.has_contents
            and pool == left.pool
            and (left.loss or not right.loss)
        ):
            return left
        joined = Tensor(dims, dtype, layout, is_numpy=left.is_numpy, device=device)
        joined.pool = pool
        joined.requires_grad, joined.is_registered = requires_grad, is_alike and left.is_registered
        joined.origin, joined.reordered_at = left.origin, left.reordered_at
        joined.loss = left.loss or right.loss
        if joined.loss is None and (joined.rank is None or left.dims[1:] != right.dims[1:]):
            sizes = (size for size in (*left.dims[1:], *right.dims[1:]) if type(size) is Poly)
            earlier = (part.loss for size in sizes for part in size.symbols if part.loss)
            detail = "a tensor has different shapes on the paths that lead here"
            joined.loss = next(earlier, None) or Loss(Cause.JOIN, detail)
        return joined

    def dims(self, left: Dims, right: Dims) -> Dims:
        if left == right:
            return left
        shared = self._valid_for_both(left, right, _resolve_all)
        if shared is not None:
            return shared
        left = self._under(self.facts[0], resolve_dims, left)
        right = self._under(self.facts[1], resolve_dims, right)
        tails = [[size for size in dims if not isinstance(size, Lead)] for dims in (left, right)]
        sizes = list(map(self.size, reversed(tails[0]), reversed(tails[1])))[::-1]
        if len(left) == len(right) and left[: -len(sizes) or None] == right[: -len(sizes) or None]:
            return (*left[: len(left) - len(sizes)], *sizes)
        return (self.lead(left, len(sizes)), *sizes)

    def lead(self, left: Dims, tail: int) -> Lead:
        return Lead()

    def size(self, left: Size, right: Size) -> Size:
        if left == right:
            return left
        if (left, right) not in self.sizes:
            shared = self._valid_for_both(left, right, resolve)
            fresh = opaque(int(at_least(left, 1) and at_least(right, 1)))
            self.sizes[left, right] = fresh if shared is None else shared
        return self.sizes[left, right]

    def _valid_for_both(self, left: T, right: T, resolved: Callable[[T], T]) -> T | None:
        """The description of one path, if what the other path learned makes it true there too."""
        for candidate, facts in ((left, self.facts[1]), (right, self.facts[0])):
            if self._under(facts, resolved, left) == self._under(facts, resolved, right):
                return candidate
        return None

    def _under(self, facts: Facts, function: Callable[[T], T], argument: T) -> T:
        known = self.run.known
        added = facts.keys() - known.keys() if facts else ()
        for key in added:
            known[key] = facts[key]
        try:
            return function(argument)
        finally:
            for key in added:
                del known[key]

    def _as_tensor(self, value: Value, facts: Facts) -> Tensor | None:
        if isinstance(value, Unknown):
            value = self.run.narrowed.get(value) or self.facts[0].get(value) or facts.get(value)
        return value if type(value) is Tensor else None


def may_be_none(value: Value) -> bool:
    is_choice = type(value) is Choice
    return (may_be_none(value.yes) or may_be_none(value.no)) if is_choice else value is None


def unless_none(joiner: Joiner, *values: Value) -> Value:
    """One value for all that these can be, other than None. None if there is no other."""
    arms = (unless_none(joiner, v.yes, v.no) if type(v) is Choice else v for v in values)
    present = [arm for arm in arms if arm is not None]
    return reduce(joiner.value, present) if present else None


def either_item(run: Run, *items: Value) -> Value:
    """Any one of these. A slot that may still be empty stays one plain choice."""
    if not any(map(may_be_none, items)):
        return any_of(run, items)()
    filled = reduce(lambda a, b: unless_none(Joiner(run), a, b), items, None)
    return None if filled is None else Choice(Condition(Unknown()), None, filled)


def any_of(run: Run, items: Iterable[Value]) -> Callable[[], Value]:
    """Describes an element that is one of the items."""
    elements = [item.element() if isinstance(item, Many) else item for item in items]
    if not 0 < len(elements) <= MAX_CHOICE_DEPTH + 1:
        return _what_is_shared(run, elements) if elements else Unknown

    def element() -> Value:
        chosen = elements[0]
        for other in elements[1:]:
            chosen = Joiner(run).value(chosen, other)
        return chosen

    return element


def _what_is_shared(run: Run, elements: Sequence[Value], depth: int = 0) -> Callable[[], Value]:
    """Describes one of many elements, as a list of samples has."""
    first = elements[0]
    if all(map(is_number, elements)):
        kinds = set(map(kind_of, elements))
        return partial(Number, kinds.pop() if len(kinds) == 1 else None)
    if all(map(_is_callable, elements)):
        distinct = list({id(element): element for element in elements}.values())
        return partial(_one_of, distinct) if len(distinct) <= MAX_CALLABLES else Unknown
    if depth > 1 or any(type(other) is not type(first) for other in elements):
        return Unknown
    run.budget.steps -= len(elements) >> 3
    if type(first) is Tensor:
        tensors: dict[tuple[Any, ...], Tensor] = {
            (t.dims, t.dtype, t.layout, t.device, t.is_numpy): t for t in map(run.current, elements)
        }
        if len(tensors) > MAX_VARIANTS:  # two lengths stand for all, as of sequences or bags
            length = next(iter(tensors))[0][:1]
            tensors = {(k[0][1:], k[0][:1] == length, *k[1:]): t for k, t in tensors.items()}
        if len(tensors) <= MAX_VARIANTS and len({key[-1] for key in tensors}) == 1:
            return partial(_one_of_tensors, run, list(tensors.values()))
    elif type(first) is tuple and all(len(e) == len(first) and not has_runs(e) for e in elements):
        columns = [_what_is_shared(run, part, depth + 1) for part in zip(*elements, strict=True)]
        return lambda: tuple(column() for column in columns)
    elif all(is_record(other) and other.cls is first.cls for other in elements):
        fields = _what_is_shared(run, [other.payload for other in elements], depth)
        if fields is not Unknown:
            return lambda: Instance(first.cls, first.cells, fields())
    return Unknown


def _is_callable(value: Value) -> bool:
    """Whether it is a function or a transform, of which an augmentation draws one."""
    if type(value) is not Instance:
        return type(value) in (FunctionValue, Bound)
    is_layer = value.cls.lookup("forward") is not MISSING
    return value.cls.lookup("_transformed" if is_layer else "__call__") is not MISSING


def _one_of(values: list[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    middle = len(values) // 2
    return Choice(Condition(Unknown()), _one_of(values[:middle]), _one_of(values[middle:]))


def _one_of_tensors(run: Run, tensors: list[Tensor]) -> Tensor:
    run.budget.steps -= len(tensors)
    joined = reduce(lambda left, right: Joiner(run).tensor(left, right), tensors)
    tensor = joined.new(layout=joined.layout)
    tensor.origin, tensor.reordered_at = joined.origin, joined.reordered_at
    tensor.loss = joined.loss
    return tensor


def blurred(left: Value, right: Value) -> Unknown:
    if is_number(left) and is_number(right):
        is_measured = Element in (type(left), type(right)) and kind_of(left) is Kind.BOOL
        kind = kind_of(left) if kind_of(left) is kind_of(right) else None
        return Element(kind) if is_measured else Number(kind)
    return Unknown(loss=getattr(left, "loss", None) or getattr(right, "loss", None))


def _resolve_all(dims: Dims) -> Dims:
    return tuple(size if isinstance(size, Lead) else resolve(size) for size in resolve_dims(dims))


def _either_layout(left: Tensor, right: Tensor, dims: Dims) -> Layout:
    if left.layout.options is None and right.layout.options is None:
        return ASSUMED_CONTIGUOUS if right.layout.assumed else left.layout
    if not (left.dims == right.dims == dims and left.stride_options and right.stride_options):
        return OPAQUE
    options = {*left.stride_options, *right.stride_options}
    assumed = left.layout.assumed or right.layout.assumed
    if len(options) > 2:
        return OPAQUE
    return layout_of(left.shape, *left.stride_options, *right.stride_options, assumed=assumed)
