"""Built-ins and operators get arguments of every kind, and the checker never fails on them."""

import random

import pytest

from shapecheck import Settings, check_source
from shapecheck.interpreter.scenarios import entries  # noqa: F401 (it registers the built-ins)
from shapecheck.interpreter.values.table import CLASSES, NATIVES

FUNCTIONS = sorted(name for name in NATIVES if not name.startswith("_") and "Error" not in name)
METHODS = sorted({"_asdict", "_replace", *(name for cls in CLASSES.values() for name in cls.cells)})
OPERATORS = "+ - * / // % ** @ & | == < in is and".split()
VALUES = (
    "0; -1; 2.5; True; None; 'a'; (); (1, 2); (1, *u.x); []; [1, 2]; [*u.x]; {'a': 1}; {**u.x}; "
    "{1, 2}; u.x; n; n / 2; torch.ones(2, 3); torch.tensor(2); torch.ones(u.s).shape; "
    "numpy.ones(3); numpy.ones(3).max(); Pair; Pair(1, 2); object.__new__(Pair); Kind; Kind.A; "
    "Rows([1]); len; int; torch.float32; math; range(n); iter([1]); (1 if u.c else None); "
    "([1] if u.c else (2, 3)); torch.nn.Linear(2, 2); collections.deque([1]); 10**30"
).split("; ")
START = f"""\
import numpy, u, {", ".join(sorted({name.partition(".")[0] for name in FUNCTIONS}))}
Pair = collections.namedtuple("Pair", "a b")
class Kind(enum.Enum): A = 1
class Rows(list): pass
n = torch.ones(u.n).shape[0]
"""


def expression(draw):
    first, second = draw.choices(VALUES, k=2)
    arguments = ", ".join(draw.choices(VALUES, k=draw.randrange(4)))
    return draw.choice(
        [
            f"{draw.choice(FUNCTIONS)}({arguments})",
            f"({first}).{draw.choice(METHODS)}({arguments})",
            f"({first}) {draw.choice(OPERATORS)} ({second})",
            f"({first})[{second}]",
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_bug_after_them_is_reported(seed):
    draw = random.Random(seed)
    cases = "".join(f"def case_{n}(): return [*({expression(draw)})]\n" for n in range(1500))
    source = f"{START}{cases}def last(): torch.ones(2) @ torch.ones(3)\n"
    last = check_source(source, settings=Settings(cache=False))[-1]
    assert (last.code, last.line) == ("SHP101", source.count("\n"))
