"""Code that would exhaust Python does not exhaust the checker, nor hide a bug beside it."""

import pytest

from shapecheck import Settings, check_source

BUG = "import torch\ndef bug():\n    torch.ones(2) @ torch.ones(3)\n"
DOUBLED = "t = (1, 2)\n" + "t = (t, t)\n" * 60
CYCLE = "a = []\na.append(a)\nb = [a]\nb[0] = b\n"
HOSTILE = {
    "endless loop": "while True:\n    pass",
    "endless growth": "x = []\nwhile True:\n    x = [x, x]",
    "endless recursion": "def f(x):\n    return f(x + 1)\nf(0)",
    "forking recursion": "def f(x):\n    return f(x) + f(x)\nf(1)",
    "endless generator": "def g():\n    while True:\n        yield from g()\nlist(g())",
    "recursive attribute": "class A:\n    def __getattr__(s, n):\n        return s.a + s.b\nA().x",
    "long range": "for i in range(10**12):\n    x = [j for j in range(10**12)]",
    "nested ranges": "[[[0 for a in range(999)] for b in range(999)] for c in range(999)]",
    "range as a sequence": "r = range(10**30)\nlist(r), len(r), sum(r), max(r), r[::-1], 0.5 in r",
    "huge power": "x = 2**10**10, pow(9, 9**9), 1 << 10**10, round(1.5, 10**9)",
    "squared number": "x = 3\n" + "x = x * x\n" * 60,
    "huge string": 'x = "a" * 10**11, "%999999999d" % 1, f"{1:999999999}", "a".zfill(10**11)',
    "doubled string": 's = "ab"\n' + 's = s.replace("a", s) + s\n' * 60,
    "huge list": "x = [0] * 10**10, (0,) * 10**10, bytes(10**11)",
    "doubled list": "x = [0]\n" + "x += x\n" * 60,
    "branches": "def f(c):\n    x = torch.ones(2)\n"
    + "".join(f"    if c[{n}]:\n        x = torch.cat([x, x]), x\n" for n in range(40)),
    "early returns": "def f(c):\n"
    + "".join(f"    if c[{n}]:\n        return [{n}]\n" for n in range(300)),
    "squared polynomial": "def f(x):\n    a, b = x.shape\n    n = a + b + 1\n"
    + "    n = n * n\n" * 40
    + "    return x.view(n)",
    "doubled unknown": "def f(n: float):\n" + "    n = n * n + n\n" * 60 + "    torch.ones(int(n))",
    "sums of choices": "a = 1\n" + "a = a + a if unknown() else 1\n" * 60 + "a == 3",
    "many long tests": "".join(
        f"def test_{n}():\n    [[0 for a in range(999)] for b in range(999)]\n" for n in range(400)
    ),
    "nested quotients": "def f(a: int, b: int):\n" + "    a, b = a // b + a, a % b\n" * 60,
    "doubled tuple as an operand": DOUBLED + "torch.tensor(t)",
    "doubled tuple compared": DOUBLED + "t == (t[0], t[1]), t in [t[0]], sorted([t, t])",
    "doubled tuple as a key": DOUBLED + "{t: 1}, unknown[t]",
    "doubled tuple as text": DOUBLED + "str(t), f'{t}', '%s' % (t,)",
    "doubled tuple copied": DOUBLED + "import copy\ncopy.deepcopy(t), isinstance(1, t)",
    "doubled tuple joined": "t = u = 1\n" + "t, u = (t, t), (u, u)\n" * 60 + "t if c else u",
    "cycle as an operand": CYCLE + "torch.tensor(a), torch.cat(b), unknown(a)",
    "cycle compared": CYCLE + "import copy\na == b, copy.deepcopy(a), str(a)",
    "cycle of modules": "m = torch.nn.Sequential()\nm.append(m)\nm.eval().double()(torch.ones(2))",
    "tree of modules": "m = torch.nn.ReLU()\n"
    + "m = torch.nn.Sequential(m, m)\n" * 60
    + "m(torch.ones(2))",
    "huge tensors": "x = torch.ones(10**18)\nx.unbind(), x.split(1), x.tolist(), [*x]",
    "huge rank": "x = torch.ones([2] * 4000)\nx.view(-1), x.mT.reshape(x.shape) + x",
    "combinations": "from itertools import *\nr = range(999)\n"
    "list(product(r, r, r)), list(permutations(r, 9)), list(combinations(r, 9)), list(count())",
    "backtracking pattern": "import re\nre.match('(a+)+$', 'a' * 60 + 'b')",
    "deep json": "import json\njson.loads('[' * 9000 + ']' * 9000)",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_the_bug_beside_it_is_reported(name):
    findings = check_source(f"{BUG}{HOSTILE[name]}\n", settings=Settings(cache=False))
    assert [finding.code for finding in findings if finding.line <= 3] == ["SHP101"]
