"""Which of a file's functions and classes are tried, in what order, and on how many steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from shapecheck.certainty import conventions
from shapecheck.interpreter import budgets
from shapecheck.interpreter.scenarios.variations import (
    Setting,
    Variation,
    own_sizes,
    uses_in,
    variations_of,
)
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.state.sightings import Basis
from shapecheck.interpreter.values import ClassValue, FunctionValue, queries
from shapecheck.syntax import nodes

_SPECIAL_MARKS = frozenset({"expectedFailure", "patch", "skip", "xfail"})
_PATCHING_FIXTURES = frozenset({"mocker", "monkeypatch"})


Settings = tuple[tuple[str, Setting | None], ...]


class Origin(Enum):
    SCRIPT = auto()  # a function without parameters, such as a test
    CLASS = auto()  # built with its default options
    FUNCTION = auto()
    BUILDER = auto()  # a function that only forwards settings, as those of a family of models do
    DEFAULTS = auto()  # a class, built with its default numbers too
    OPTIONS = auto()  # a class, built with any options


_LABELS = {Origin.DEFAULTS: " with its defaults", Origin.OPTIONS: " with any options"}


@dataclass(frozen=True)
class Scenario:
    origin: Origin
    node: nodes.Function | nodes.Class
    steps: int  # at most; with none it is skipped
    family: object = None  # scenarios of one family share a budget too
    variation: Variation | None = None
    has_partners_too: bool = False

    @property
    def settings(self) -> Settings:
        if self.variation is None:
            return ()
        names = [self.variation.name, *self.variation.partners * self.has_partners_too]
        return tuple((name, self.variation.value) for name in names)

    @property
    def basis(self) -> Basis:
        if self.variation is not None or self.origin is Origin.OPTIONS:
            return Basis.OTHER_OPTIONS
        return Basis.DEFAULTS if self.origin in (Origin.DEFAULTS, Origin.BUILDER) else Basis.SYMBOLS

    @property
    def label(self) -> str:
        if self.variation is not None:
            value = self.variation.value
            shown = "<a size of its own>" if value is None else repr(value)
            return f"{self.node.name}({self.variation.name}={shown})"
        return self.node.name + _LABELS.get(self.origin, "")


class Queue:
    """No scenario's budget depends on code that has nothing to do with it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.scale = budgets.THOROUGH_SCALE if run.options.thorough else 1
        self.spent: Counter[object] = Counter()
        self.ties: dict[nodes.Node, list[frozenset[str]]] = {}
        self.too_large: set[nodes.Node] = set()

    def charge(self, scenario: Scenario, steps: int, is_cut_short: bool) -> None:
        self.ties.setdefault(scenario.node, self.run.ties)
        if (
            is_cut_short
            and scenario.origin is not Origin.OPTIONS
            and scenario.family is not scenario.node
        ):
            self.too_large.add(scenario.node)
        is_costly = is_cut_short and scenario.origin is Origin.BUILDER
        self.spent[scenario.family] += budgets.STEPS_FOR_A_FAMILY if is_costly else steps

    def __iter__(self) -> Iterator[Scenario]:
        exploration = self.run.exploration
        found = list(exploration.definitions.values())
        classes = [each.node for each in found if type(each) is ClassValue and each.node]
        classes = [node for node in classes if not is_special_test(node)]
        functions = [each.node for each in found if _is_free_function(each)]
        builders = [node for node in functions if _only_builds(node)]
        for node in functions:
            if not node.parameters and node not in exploration.visited:
                left = budgets.STEPS_FOR_ALL_SCRIPTS * self.scale - self.spent[Origin.SCRIPT]
                steps = max(left, budgets.LEAST_STEPS_PER_SCRIPT)
                steps = min(steps, budgets.STEPS_PER_SCRIPT * self.scale)
                yield Scenario(Origin.SCRIPT, node, steps, Origin.SCRIPT)
        for cls in classes:
            yield Scenario(Origin.CLASS, cls, budgets.STEPS_PER_CLASS * self.scale)
        helpers = {name for builder in builders for name in _given_settings_by(builder)}
        for node in functions:
            if node.parameters and node not in builders:
                steps = (
                    budgets.STEPS_PER_HELPER if node.name in helpers else budgets.STEPS_PER_FUNCTION
                )
                yield Scenario(Origin.FUNCTION, node, steps * self.scale)
        for nested in list(exploration.definitions.values())[len(found) :]:
            if type(nested) is ClassValue and nested.node and not is_special_test(nested.node):
                yield Scenario(Origin.CLASS, nested.node, budgets.STEPS_PER_CLASS * self.scale)
            elif _is_free_function(nested) and nested.node not in exploration.visited:
                origin = Origin.FUNCTION if nested.node.parameters else Origin.SCRIPT
                yield Scenario(origin, nested.node, budgets.STEPS_PER_HELPER * self.scale)
        yield from self._builders(builders)
        for cls in classes:
            yield Scenario(Origin.OPTIONS, cls, budgets.STEPS_FOR_OPTIONS * self.scale)
            yield from self._variations(cls, bool(builders))

    def _variations(self, cls: nodes.Class, has_builders: bool) -> Iterator[Scenario]:
        """Default numbers are taken only where the file shows no others."""
        source, steps = self.run.entry, budgets.STEPS_PER_CLASS * self.scale
        defaults = _defaults_of(cls)
        is_built = any(
            c.args or c.keywords for c in queries.calls_by_name(source).get(cls.name, ())
        )
        has_numbers = not is_built and any(type(value) is int for value in defaults.values())
        origin = Origin.DEFAULTS if has_numbers else Origin.CLASS
        if has_numbers:
            whole = steps if has_builders else budgets.STEPS_PER_MODEL * self.scale
            if not (has_builders and cls in self.too_large):
                yield Scenario(origin, cls, whole, cls)
            if self.spent[cls] >= budgets.STEPS_FOR_VARIATIONS * self.scale // 2:
                origin, has_numbers = Origin.CLASS, False  # on symbols, its loops are short
        for variation in variations_of(defaults, [uses_in(source, cls)]) if defaults else ():
            if cls not in self.too_large and (has_numbers or type(variation.value) is not int):
                yield self._varied(origin, cls, variation)
        for variation in own_sizes(source, cls, self.ties.get(cls, ())):
            yield self._varied(Origin.CLASS, cls, variation)

    def _varied(self, origin: Origin, cls: nodes.Class, variation: Variation) -> Scenario:
        family = cls, variation.is_tied
        is_spent = self.spent[family] >= budgets.STEPS_FOR_VARIATIONS * self.scale
        steps = 0 if is_spent else budgets.STEPS_PER_CLASS * self.scale
        return Scenario(origin, cls, steps, family, variation)

    def _builders(self, builders: list[nodes.Function]) -> Iterator[Scenario]:
        """Those that build through one callee are a family. Mere other numbers come last."""
        seen: Counter[object] = Counter()
        repeats = {}
        for node in builders:
            outline = _outline(node)
            repeats[node], seen[outline] = seen[outline], seen[outline] + 1
        defined = {getattr(node, "name", "") for node in self.run.exploration.definitions}
        named: set[tuple[object, object]] = set()
        for node in sorted(builders, key=repeats.__getitem__):
            family = tuple(_given_settings_by(node))
            names = {(family, name) for name in defined.intersection(_outline(node))}
            most = budgets.STEPS_FOR_LIKE_BUILDERS if names <= named else budgets.STEPS_FOR_A_FAMILY
            named |= names
            is_spent = self.spent[family] >= most and self.scale == 1
            steps = 0 if is_spent else budgets.STEPS_PER_BUILDER * self.scale
            yield Scenario(Origin.BUILDER, node, steps, family)


def _is_free_function(value: object) -> bool:
    is_function = type(value) is FunctionValue and value.scope.owner is None
    return is_function and isinstance(value, FunctionValue) and not is_special_test(value.node)


def _defaults_of(cls: nodes.Class) -> dict[str, Setting]:
    methods = (each for each in cls.body if type(each) is nodes.Function)
    return {
        parameter.name: value
        for method in methods
        if method.name == "__init__"
        for parameter in method.parameters
        if isinstance(value := getattr(parameter.default, "value", None), Setting)
        and not conventions.chooses_device(parameter.name)
    }


def _outline(builder: nodes.Function) -> tuple[object, ...]:
    """What a builder says, less its numbers and strings."""
    parts: list[object] = []
    for node in queries.walk(builder.body):
        parts.append(queries.last_name(node))
        if type(node) is nodes.Call:
            parts += (name for name, _ in node.keywords)
    return tuple(parts)


def _only_builds(node: nodes.Function) -> bool:
    """Whether a function just forwards settings to a call, as a model's builders do."""
    is_plain = all(
        isinstance(s, nodes.Assign | nodes.Return | nodes.Evaluate | nodes.If) for s in node.body
    )
    required = [parameter.kind for parameter in node.parameters if parameter.default is None]
    return is_plain and required == ["**"]


def _given_settings_by(builder: nodes.Function) -> Iterator[str]:
    """What a builder forwards to. Called by nobody, that builds a costly model of unknowns."""
    for statement in builder.body:
        match getattr(statement, "value", None):
            case nodes.Call(function=nodes.Name(name=name), keywords=[*_, (None, _)]):
                yield name


def is_special_test(node: nodes.Function | nodes.Class) -> bool:
    """Whether it is marked to fail, or runs with parts of the program swapped for others."""
    if type(node) is nodes.Function and any(p.name in _PATCHING_FIXTURES for p in node.parameters):
        return True
    used = (part for decorator in node.decorators for part in queries.walk(decorator))
    return not _SPECIAL_MARKS.isdisjoint(map(queries.last_name, used))
