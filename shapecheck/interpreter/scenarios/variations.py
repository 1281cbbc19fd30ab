"""The other values that an author offers for an option, as the syntax shows them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from shapecheck.certainty import conventions
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes

Setting = bool | int | str

MAX_CHOICES = 6
ANY_OTHER = "other"


@dataclass(frozen=True)
class Variation:
    name: str
    value: Setting | None  # None for a size that is only known to differ from the others
    partners: tuple[str, ...] = ()  # the sizes that have the same default as this one
    is_tied: bool = False  # some operation needed it to equal another size


@dataclass
class Uses:
    """For each name: how much code its value decides, and the strings that it is compared with."""

    reach: Counter[str] = field(default_factory=Counter)
    choices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    built_with: set[str] = field(default_factory=set)  # it is passed to a constructor
    modes: set[str] = field(default_factory=set)  # it is tested for being some value
    has_else: set[str] = field(default_factory=set)  # any other value gets code of its own


def variations_of(defaults: Mapping[str, Setting], uses: Iterable[Uses]) -> list[Variation]:
    """Those that would reach the most new lines come first."""
    reach: Counter[str] = Counter()
    choices: dict[str, list[str]] = defaultdict(list)
    built_with: set[str] = set()
    has_else: set[str] = set()
    for each in uses:
        has_else |= each.has_else
        reach.update(each.reach)
        built_with |= each.built_with
        for name in defaults:
            choices[name] += each.choices.get(name, ())
    flips = [
        Variation(name, other)
        for name, value in defaults.items()
        if reach[name]
        for other in _others(value, choices[name], name in has_else)
    ]
    flips.sort(key=lambda variation: -reach[variation.name])
    sizes = {n: v for n, v in defaults.items() if type(v) is int and n in built_with}
    return [*flips[:1], *_batch_sizes(defaults), *_parted(sizes), *flips[1:]]


def own_sizes(
    source: SourceModule, cls: nodes.Class, ties: Iterable[frozenset[str]]
) -> list[Variation]:
    """The optional sizes that fall back on others, and those that had to equal another."""
    methods = (each for each in cls.body if type(each) is nodes.Function)
    parameters = [p for each in methods if each.name == "__init__" for p in each.parameters]
    names = [
        each.name
        for each in parameters
        if type(each.default) is nodes.Constant and each.default.value is None
        if conventions.is_width(each.name) and each.name in uses_in(source, cls).built_with
    ]
    values: dict[str, int | None] = dict.fromkeys(names)
    for tie in ties:
        tied = [each for each in parameters if each.name in tie]
        if len(tie) == len(tied) == 2:
            if not _are_meant_to_agree(source, cls, parameters, tied):
                values[tied[-1].name] = None
        elif len(tie) == len(tied) == 1 and not conventions.shapes_window(tied[0].name):
            default = getattr(tied[0].default, "value", None)
            if type(default) is int and default > 0:  # a literal may stand where it was meant
                values.setdefault(tied[0].name, 2 * default)
    return [Variation(name, value, is_tied=True) for name, value in values.items()]


def _are_meant_to_agree(
    source: SourceModule,
    cls: nodes.Class,
    parameters: list[nodes.Parameter],
    tied: list[nodes.Parameter],
) -> bool:
    """Whether the file passes them alike, or a residual sum needs input and output to be so."""
    if not all(conventions.is_amount(each.name) for each in tied):
        return True
    if all(conventions.is_paired(each.name) for each in tied) and _adds_its_input(cls):
        return True
    calls = queries.calls_by_name(source).get(cls.name, [])
    given = [{_passed(call, parameters, each) for each in tied} for call in calls]
    return bool(given) and not any(len(texts) > 1 or "" in texts for texts in given)


def _adds_its_input(cls: nodes.Class) -> bool:
    for method in cls.body:
        if type(method) is nodes.Function and method.name == "forward":
            inputs = {each.name for each in method.parameters[1:2]}
            for node in queries.walk(method.body):
                match node:
                    case (
                        nodes.Binary(operator="+", left=one, right=other)
                        | nodes.Augmented(operator="+", target=one, value=other)
                    ):
                        if any(type(p) is nodes.Name and p.name in inputs for p in (one, other)):
                            return True
    return False


def _passed(call: nodes.Call, parameters: list[nodes.Parameter], wanted: nodes.Parameter) -> str:
    named = dict(zip((each.name for each in parameters[1:]), call.args, strict=False))
    value = named.get(wanted.name) or dict(call.keywords).get(wanted.name)
    return source_text(value) if value else ""


def _others(value: Setting, compared: list[str], has_else: bool) -> list[Setting]:
    if type(value) is bool:
        return [not value]
    others: list[Setting] = [text for text in dict.fromkeys(compared) if text != value]
    if compared and not others and has_else:
        others = [ANY_OTHER]
    return others[:MAX_CHOICES] if type(value) is str else []


def _batch_sizes(defaults: Mapping[str, Setting]) -> Iterator[Variation]:
    """A half divides whatever the whole does, so that no new short batch comes of it."""
    for name, value in defaults.items():
        if type(value) is int and conventions.is_batch_size(name):
            if value == 1:
                yield Variation(name, 2)
            elif value % 16 == 0:
                yield Variation(name, value // 2)


def _parted(sizes: Mapping[str, int]) -> Iterator[Variation]:
    """Of two sizes with one default, the later is doubled, unless they are meant to agree."""
    groups: dict[int, list[str]] = defaultdict(list)
    for name, value in sizes.items():
        if value > 3 and not (conventions.is_batch_size(name) or conventions.is_paired(name)):
            groups[value].append(name)
    for value, names in groups.items():
        for name in names[1:]:
            yield Variation(name, 2 * value, tuple(other for other in names if other != name))


@queries.kept
def uses_in(source: SourceModule, definition: nodes.Class | None) -> Uses:
    """In one class, or in a whole module."""
    uses = Uses()
    directions: set[str] = set()
    widening: set[str] = set()
    own = {each.name for each in queries.all_definitions(source)}
    for node in queries.walk(definition.body if definition else source.tree.body):
        if type(node) is nodes.If or type(node) is nodes.Conditional:
            calls = sum(type(part) is nodes.Call for part in queries.walk([node.body, node.orelse]))
            uses.reach.update(dict.fromkeys(_names_in(node.test), calls))
            if definition and type(node.test) is nodes.Compare and _computes(node.orelse):
                uses.has_else.add(_whole_option(node.test.left))
        elif type(node) is nodes.Compare:
            texts = _strings_in([operand for _, operand in node.comparisons])
            uses.choices[_whole_option(node.left)] += texts
            if node.comparisons[0][0] in ("==", "!=", "in"):
                uses.modes.add(_whole_option(node.left))
        elif type(node) is nodes.Call:
            _note_call(uses, node, own, definition is None)
            directions |= _names_in(dict(node.keywords).get("bidirectional"))
        if type(node) is nodes.Conditional and nodes.Binary in (type(node.body), type(node.orelse)):
            widening |= _names_in(node.test) - {"self"}
    if widening <= directions:  # or another flag may be meant to go with it
        uses.reach.update(directions)
    return uses


def _computes(arm: object) -> bool:
    kinds = set(map(type, queries.walk(arm)))
    return nodes.Call in kinds and kinds.isdisjoint((nodes.Raise, nodes.If, nodes.Assert))


def _whole_option(node: nodes.Expression) -> str:
    """The option that is compared. A part of it, such as `mode[0]`, offers no value for all."""
    match node:
        case nodes.Name(name=name) | nodes.Attribute(name=name):
            return name
        case nodes.Call(function=nodes.Attribute(value=text, name="lower" | "upper" | "strip")):
            return _whole_option(text)
        case nodes.Subscript(index=nodes.Constant(value=str(key))):
            return key
    return ""


def _note_call(uses: Uses, call: nodes.Call, own: set[str], may_be_imported: bool) -> None:
    callee, keywords = queries.last_name(call) or "", dict(call.keywords)
    if "choices" in keywords:
        for flag in _strings_in(call.args):
            uses.choices[option_name(flag)] += _strings_in([keywords["choices"]])
            uses.reach[option_name(flag)] += 1
    if callee[:1].isupper() or callee in own:
        passed = _names_in([call.args, call.keywords])
        uses.built_with |= passed
        is_plain = type(call.function) is nodes.Name
        if callee in own or (may_be_imported and is_plain):
            uses.reach.update(passed)


def option_name(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_").rpartition(".")[2]


def _names_in(root: object) -> set[str]:
    return {n.name for n in queries.walk(root) if isinstance(n, nodes.Name | nodes.Attribute)}


def _strings_in(expressions: list[nodes.Expression]) -> list[str]:
    parts = (p for e in expressions for p in (e.items if type(e) is nodes.Display else [e]))
    return [p.value for p in parts if type(p) is nodes.Constant and type(p.value) is str]
