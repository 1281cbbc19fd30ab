"""Cells against IPython itself: its transformer for syntax, and its shell for what magics bind."""

import ast
import json
import random
import subprocess
import sys

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from shapecheck import Settings, check_source
from shapecheck.syntax.notebooks import as_python

PYTHON = [
    "a = 1", "a = b % c", "a = (b\n% c\n!= d)", "a = b \\\n% c", "a = '=!%s'", "a = 1  # b = !c",
    "a = 1  # why?", "f(a=b != c)", "s = '''\n!ls\n\n%time (\n'''", "time = 3", "run (x)",
    "ls -= 1", "config [\n0]", "env if a else (\nb)", "if a:\n    b = 2", "a = f'{b!r:%Y}'",
    "", "# it's (",
]  # fmt: skip
MAGIC = [
    "!ls", "!echo don't (", '!echo """', "!a \\\n  b \\\n  c", "%pip install a>=1", "%env A=!b",
    "a = !ls", "a, b = !ls (", "d['k=!'] = !ls", "a.b=%pwd", "a = !b \\\n c", "a?", "a.b??", "??a",
    "a[0]?", "np.*load*?", "%time?", "!!ls", "if a:\n    !ls\nelse:\n    %cd ..", '!echo f"{',
    "%timeit -n 3 f(x)", "%debug", "%time",
]  # fmt: skip
SURROUNDINGS = [
    lambda lines: lines,
    lambda lines: ["", "   ", *lines],
    lambda lines: ["    # note", *lines],
    lambda lines: [f"\t{line}" for line in lines],
    lambda lines: [f"In [1]: {lines[0]}", *(f"   ...: {line}" for line in lines[1:])],
]


def plain_statements(code):
    """What is left of a cell without its magics, whatever they were turned into."""
    dumps = (ast.dump(each) for each in ast.parse(code).body)
    return [dump for dump in dumps if not any(w in dump for w in ("get_ipython", "Pass", "exec"))]


def test_cells_hold_the_python_that_ipython_finds_in_them():
    draw, transform = random.Random(1), TransformerManager().transform_cell
    pairs = [[magic, python] for magic in MAGIC for python in PYTHON]
    # IPython takes all from an open bracket in a command up to a later `?` for one request.
    pools = [[each for each in PYTHON + MAGIC if not each.endswith(end)] for end in "(?"]
    mixtures = [draw.choices(pool, k=4) for pool in pools for _ in range(200)]
    compared = 0
    for parts in [*pairs, *mixtures]:
        cell = "\n".join(draw.choice(SURROUNDINGS)("\n".join(parts).split("\n")))
        code = as_python(cell)[0]
        assert code.count("\n") == cell.count("\n"), cell
        ours = plain_statements(code)
        try:
            expected = plain_statements(transform(cell))
        except SyntaxError:
            continue
        assert ours == expected, cell
        compared += 1
    assert compared > 700


def test_a_prompt_in_a_docstring_is_text():
    cell = 'def f():\n    """\n>>> f()\n    """\n    ...'
    assert as_python(cell) == (cell, 0)


def findings(*cells, tags=()):
    code = [{"cell_type": "code", "source": cell} for cell in cells]
    code[0]["metadata"] = {"tags": tags}
    found = check_source(json.dumps({"cells": code}), "a.ipynb", Settings(cache=False))
    return [(each.code, each.cell, each.line, each.column) for each in found]


START, USE = "import torch\nx = torch.zeros(2, 3)", "x @ torch.zeros(5, 1)"
WIDEN = "x = torch.zeros(2, 5)"
REBINDING = [
    "%run -i wider.py", "run -i wider.py", "%time %run -i wider.py", f"%time  {WIDEN}",
    f"time {WIDEN}", f"%time for i in range(1): {WIDEN}", f"%prun -q -l 3 {WIDEN}",
    f"r = %prun -rq {WIDEN}", f"%%prun -q {WIDEN}\npass", f"%%capture\n%%time\n  {WIDEN}",
    f">>> if True:\n...     {WIDEN}", "%%capture x\npass", "%%bash --out x\ntrue", "%sc x=true",
    "%timeit -n1 -r1 -v x 1", "x = !true",
]  # fmt: skip
KEEPING = [
    f"%timeit -n1 -r1 {WIDEN}", f"%%timeit -n1 -r1\n{WIDEN}", f"%%time\n%%writefile a.txt\n{WIDEN}",
    "%%capture out\n%%bash\necho all is well", "ls *.py", "cd '.'", "%env A=1", "x?", "%who",
    "%load_ext autoreload", "autoreload 2",
]  # fmt: skip
SHELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, rebound = InteractiveShell.instance(), []
shell.run_cell("class torch: zeros = lambda *sizes: sizes")
for cell in json.loads(sys.argv[1]):
    shell.user_ns["x"] = old = object()
    assert shell.run_cell(cell).success, cell
    rebound.append(shell.user_ns["x"] is not old)
json.dump(rebound, open("rebound.json", "w"))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_ipython_rebinds_in_the_cells_where_we_say_so(tmp_path, monkeypatch):
    (tmp_path / "wider.py").write_text(WIDEN)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-c", SHELL, json.dumps(REBINDING + KEEPING)]
    subprocess.run(command, cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    rebound = json.loads((tmp_path / "rebound.json").read_text())
    assert rebound == [True] * len(REBINDING) + [False] * len(KEEPING)


@pytest.mark.parametrize("cell", [*REBINDING, "%store -r x", f"%%memit\n{WIDEN}", "%new_magic"])
def test_a_magic_that_may_bind_leaves_no_stale_shape(cell):
    assert findings(START, cell, USE, f"{WIDEN}\nx @ x") == [("SHP101", 4, 2, 1)]


@pytest.mark.parametrize("cell", [*KEEPING, "%store x", "#@title Set up\n%%bash\necho ("])
def test_other_magics_keep_what_is_known(cell):
    assert findings(START, cell, USE) == [("SHP101", 3, 1, 1)]


def test_a_script_may_define_a_function_anew():
    define = "import torch\ndef f():\n    return torch.zeros(2, 3)"
    assert findings(define, "%run other.py", "f().view(7)") == []
    assert findings("%run other.py", define, "f().view(7)") == [("SHP201", 3, 1, 1)]


def test_an_extension_brings_magics_that_need_no_percent_sign():
    assert findings("%load_ext sql", "sql select 1") == []
    assert [each[0] for each in findings("sql select 1")] == ["SHP001"]


@pytest.mark.parametrize(
    "cell", ["%time for i in [1]: x @ x", ">>> y = 1\nx @ x", "In [12]: x @ x", "%prun -q x @ x"]
)
def test_columns_are_those_of_the_cell_as_written(cell):
    lines = cell.split("\n")
    assert findings(START, cell) == [("SHP101", 2, len(lines), lines[-1].index("x @") + 1)]


def test_a_cell_left_as_an_exercise_leaves_its_names_unknown():
    assert [each[:2] for each in findings(START, "x = ___ ( # to do", USE)] == [("SHP001", 2)]


def test_a_cell_that_is_expected_to_fail_is_not_reported_and_the_rest_is():
    tags = ["raises-exception"]
    later = "torch.ones(2).view(7)"
    assert findings(f"{START}\nx @ x", later, tags=tags) == [("SHP201", 2, 1, 1)]
    assert findings("def (", tags=tags) == []
