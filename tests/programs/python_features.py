"""Sizes travel through Python's own features. Each case ends in the shape that it must keep."""

import argparse
import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import itertools
import json
import operator
import random
import typing
from types import SimpleNamespace

import torch
from torch import nn


class Base:
    registry = {}
    factor = 1

    def __init_subclass__(cls, key=None, **rest):
        super().__init_subclass__(**rest)
        Base.registry[key] = cls

    def width(self):
        return 2 * self.factor

    @classmethod
    def make(cls):
        return cls()

    @staticmethod
    def rows():
        return 7


class Left(Base, key="left"):
    def width(self):
        return super().width() + 1


class Right(Base, key="right"):
    factor = 2

    def width(self):
        return super(Right, self).width() * 3


class Both(Left, Right, key="both"):
    @property
    def shape(self):
        return self.rows(), self.width()


x = torch.ones(Base.registry["both"].make().shape)  # shape: (7, 13)


class AttributeDict(dict):
    __getattr__ = dict.__getitem__
    __setattr__ = dict.__setitem__


class Aliased:
    aliases = {"width": "hidden"}

    def __setattr__(self, name, value):
        super().__setattr__(self.aliases.get(name, name), value)

    def __getattribute__(self, name):
        return super().__getattribute__(Aliased.aliases.get(name, name))


def attribute_hooks():
    first, second = AttributeDict(rows=2), Aliased()
    first.columns, second.width = 3, 4
    x = torch.ones(first.rows, first["columns"], second.hidden)  # shape: (2, 3, 4)


@dataclasses.dataclass
class Config:
    width: int = 8
    stages: list = dataclasses.field(default_factory=lambda: [1, 2])
    inner: int = dataclasses.field(init=False)

    def __post_init__(self):
        self.inner = 4 * self.width


class Point(typing.NamedTuple):
    rows: int
    columns: int = 3


class Size(enum.Enum):
    SMALL = 2
    LARGE = 5


class Level(enum.IntEnum):
    LOW = enum.auto()
    HIGH = enum.auto()


class Settings(typing.TypedDict):
    width: int


def records():
    config = dataclasses.replace(Config(), width=3)
    a = torch.ones(config.inner, *dataclasses.asdict(config)["stages"])  # shape: (12, 1, 2)
    b = torch.ones(Point(2)._replace(rows=4))  # shape: (4, 3)
    c = torch.ones(Size.LARGE.value, Size(2).value)  # shape: (5, 2)
    d = torch.ones(Size["LARGE"].value)  # shape: (5,)
    e = torch.ones([size.value for size in Size])  # shape: (2, 5)
    f = torch.ones(Level.HIGH)  # shape: (2,)
    g = torch.ones(SimpleNamespace(**json.loads('{"rows": 6}')).rows)  # shape: (6,)
    h = torch.ones(collections.namedtuple("Pair", "a b")._make([2, 3]))  # shape: (2, 3)
    i = torch.ones(Settings(width=3)["width"])  # shape: (3,)


def options():
    parser = argparse.ArgumentParser()
    parser.add_argument("--hidden-size", type=int, default="16")
    parser.add_argument("-s", "--sizes", type=int, nargs="+", default=[2, 3])
    parser.add_argument("--wide", action="store_true")
    parser.add_argument("--bias", action=argparse.BooleanOptionalAction, default=True)
    args = parser.parse_args()
    x = torch.ones(args.hidden_size * (1 + args.wide), *vars(args)["sizes"])  # shape: (16, 2, 3)
    y = torch.ones(1 + args.bias)  # shape: (2,)


def _doubling(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs).repeat(2)

    return wrapper


@_doubling
def _row(*, length):
    return torch.ones(length)


def functions():
    a = functools.partial(_row, length=3)()  # shape: (6,)
    late = [lambda: width for width in (2, 3)]
    early = [lambda width=width: width for width in (2, 3)]
    b = torch.ones(late[0](), early[0]())  # shape: (3, 2)
    c = torch.ones(functools.reduce(operator.mul, (2, 3, 4)))  # shape: (24,)
    d = torch.ones(operator.itemgetter(1, 0)([2, 3]))  # shape: (3, 2)
    e = torch.ones(operator.attrgetter("width")(Config()))  # shape: (8,)
    f = getattr(nn, "Linear")(3, 2)(torch.ones(3))  # shape: (2,)
    g = nn.__dict__["Linear"](3, 2)(torch.ones(3))  # shape: (2,)


def iterators():
    a = torch.ones(*itertools.chain.from_iterable([[2], [3]]))  # shape: (2, 3)
    b = torch.ones(*itertools.starmap(pow, [(2, 2), (3, 1)]))  # shape: (4, 3)
    c = torch.ones(*list(itertools.zip_longest([2, 3], [4], fillvalue=5))[1])  # shape: (3, 5)
    d = torch.ones(*list(itertools.combinations([2, 3, 4], 2))[1])  # shape: (2, 4)
    e = torch.ones(*list(itertools.permutations([2, 3]))[1])  # shape: (3, 2)
    f = torch.ones(*itertools.islice(itertools.count(2), 2))  # shape: (2, 3)
    g = torch.ones(*itertools.accumulate([1, 2, 3]))  # shape: (1, 3, 6)
    h = torch.ones(*map(int, "2x3".split("x")))  # shape: (2, 3)
    i = torch.ones(*(n for n in sorted({3: 0, 2: 0}) if n))  # shape: (2, 3)
    k = torch.ones(*[n for n, _ in zip(itertools.repeat(2), "ab")])  # shape: (2, 2)


def containers():
    groups = collections.defaultdict(list)
    groups["a"].append(torch.ones(3))
    a = torch.stack(groups["a"])  # shape: (1, 3)
    recent = collections.deque(maxlen=2)
    for _ in range(3):
        recent.append(torch.ones(3))
    b = torch.stack(list(recent))  # shape: (2, 3)
    nested = {"sizes": [2]}
    clone = copy.deepcopy(nested)
    clone["sizes"] += [3]
    c = torch.ones(*nested["sizes"], *(nested | clone)["sizes"])  # shape: (2, 2, 3)
    f = torch.ones(len(sorted(set("hello"))))  # shape: (4,)
    g = random.choice([torch.ones(2), torch.ones(2)])  # shape: (2,)
    h = torch.stack(random.sample([torch.ones(2)] * 5, 3))  # shape: (3, 2)
    i = torch.ones(len({c: n for n, c in enumerate(sorted(set("ab" + "bc")))}))  # shape: (3,)
    j = torch.ones(len([chr(ord("a") + n) for n in range(3)]), ord("b") - ord("a"))  # shape: (3, 1)


def _described(spec):
    match spec:
        case [rows, *rest]:
            return rows, len(rest)
        case int() as side:
            return side, side


def statements():
    a = torch.ones(_described(2))  # shape: (2, 2)
    b = torch.ones(_described([4, 0, 0]))  # shape: (4, 2)
    try:
        width = {}["width"]
    except KeyError:
        width = 3
    with contextlib.nullcontext(width) as given:
        c = torch.ones(given)  # shape: (3,)


@contextlib.contextmanager
def _timed(name):
    yield name


def inside_managers():
    with torch.no_grad(), _timed("step"):
        torch.ones(2) @ torch.ones(3)  # error: SHP101


def collected_through_a_context_variable():
    from contextvars import ContextVar

    collector, rows = ContextVar("collector"), []
    token = collector.set(rows)
    collector.get().append(torch.ones(3))
    collector.reset(token)
    stacked = torch.stack(rows)  # shape: (1, 3)


def table_of_positions_leaves_steps_for_the_rest():
    points, offsets = [(row, column) for row in range(14) for column in range(14)], {}
    for first in points:
        for second in points:
            offsets[abs(first[0] - second[0]), abs(first[1] - second[1])] = 0
    after = torch.ones(len(points))  # shape: (196,)


def tied_by_an_unknown_name():
    from unseen import hide

    model = torch.nn.Sequential(torch.nn.Linear(3, 3))
    model.register_buffer("scale", torch.ones(3, 3))
    setattr(model, hide("scale"), model.get_buffer(hide("scale")))
    output = model(torch.ones(3))  # shape: (3,)


def sums_of_real_and_imaginary_parts():
    return torch.allclose(torch.tensor([0.5 + 1.0j]), torch.ones(1, dtype=torch.complex64))


def the_class_of_a_tensor():
    outputs = torch.ones(2, 3)
    if type(outputs) not in (tuple, list) and type(outputs) is not dict:
        outputs = (outputs,)
    first = outputs[0]  # shape: (2, 3)
    return first
