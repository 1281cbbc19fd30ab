"""Enums, dataclasses, named tuples and copies, whose lengths and fields become sizes."""

from __future__ import annotations

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import Draw

ENUM_READS = (
    "len(Kind)",
    "[member.name for member in Kind]",
    "[member.value for member in Kind]",
    "list(Kind.__members__)",
    "len(Kind.__members__)",
    "Kind.C.name",
    "Kind['B'].value",
    "Kind(Kind.C.value).name",
    "Kind.A is Kind.C",
    "Kind.A == Kind.B",
    "Kind.A == Kind.A.value",
    "list(Kind).index(Kind.C)",
    "len({Kind.A, Kind.B, Kind.C})",
    "bool(Kind.A)",
)


@programs("enum.Enum")
def enumeration(draw: Draw) -> Call:
    base, values = draw.one_of(
        ("Enum", ("0", "1", "1", "auto()", "'a'", "(1, 2)", "True", "1.0")),
        ("IntEnum", ("0", "1", "2", "auto()", "n")),
        ("str, Enum", ("'a'", "'b'", "'c'")),
        ("StrEnum", ("'a'", "'b'", "auto()")),
    )
    members = "".join(f"    {name} = {draw.choice(values)}\n" for name in "ABCD")
    extra = draw.one_of(
        "",
        "    @property\n    def width(self):\n        return 3\n",
        "    _ignore_ = ['D']\n",
        "    E = D\n",
    )
    body = extra + members if "_ignore_" in extra else members + extra
    head = "from enum import Enum, IntEnum, StrEnum, auto"
    return program(f"{head}\nclass Kind({base}):\n{body}out = [{', '.join(ENUM_READS)}]", n=2)


RECORDS = """
import copy, dataclasses
from dataclasses import InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar, NamedTuple
class Pair(NamedTuple):
    sizes: list
    depth: int = 2
@dataclass
class Inner:
    sizes: list = field(default_factory=lambda: [1])
@dataclass
class Base:
    depth: int = 3
    widths: list = field(default_factory=lambda: [4, 8])
    kinds: ClassVar[list] = [5]
@dataclass
class Config(Base):
    inner: Inner = field(default_factory=Inner)
    stages: tuple = field(default_factory=lambda: (Inner(), {"sizes": [6]}))
    pair: Pair = field(default_factory=lambda: Pair([7]))
    depth: int = 9
    scale: InitVar[int] = 1
    total: int = field(init=False, default=0)
    def __post_init__(self, scale):
        self.total = self.depth * scale
class Custom(Config):
    def __copy__(self):
        return Config(depth=20)
    def __deepcopy__(self, memo):
        return Config(depth=21)
class Restored(Config):
    def __setstate__(self, state):
        self.__dict__.update(state, depth=22)
def lists(c):
    if isinstance(c, dict):
        first, second = c["stages"]
        return [c["widths"], c["inner"]["sizes"], first["sizes"], second["sizes"], c["pair"][0]]
    return [c.widths, c.inner.sizes, c.stages[0].sizes, c.stages[1]["sizes"], c.pair.sizes]
"""
COPIES = (
    "copy.copy(a)",
    "copy.deepcopy(a)",
    "replace(a, depth=n)",
    "replace(a, scale=2, inner=Inner([n]))",
    "copy.deepcopy([a, a])[1]",
    "Config(**{f.name: getattr(a, f.name) for f in fields(a) if f.init})",
    "Config(*astuple(a)[:2])",
    "a",
)


@programs("dataclasses.dataclass copy.deepcopy")
def copied_record(draw: Draw) -> Call:
    cls = draw.one_of("Config", "Config", "Custom", "Restored")
    arguments = draw.one_of("", "n", "n, [n]", "scale=n", "pair=Pair([n])._replace(depth=n)")
    made = draw.choice((*COPIES, "asdict(a)", "asdict(a)"))
    fields = "b['depth'], b['total'], list(b)" if "asdict" in made else "b.depth, b.total"
    source = f"""{RECORDS}
a = {cls}({arguments})
b = {made}
lists({draw.one_of("a", "b")})[{draw.integer(0, 4)}].append(n)
out = [lists(a), lists(b), {fields}, a.pair.depth, len(astuple(a))]
"""
    return program(source, n=draw.size())
