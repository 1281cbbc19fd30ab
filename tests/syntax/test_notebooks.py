import json

import pytest

from shapecheck.syntax.notebooks import as_python
from shapecheck.syntax.parsing import ParsedFile


def notebook(*cells, **metadata):
    text = {"cell_type": "markdown", "source": ["# Title"]}
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [text, *code], "metadata": metadata}).encode()


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\nx = 1", "pass\nx = 1"),
        ("for a in b:\n    !echo don't (\n    x = 1", "for a in b:\n    pass\n    x = 1"),
        ("!pip install \\\n  torch\nx = 1", "pass\n\nx = 1"),
        ("pip install -q torch", "pass"),
        ("%timeit f(a,\n  b)\nx = 1", "pass\n\nx = 1"),
        ("cd ..", "pass"),
        ("torch.mm?", "pass"),
        ("files = !ls", "files = get_ipython()"),
        ("%time y = f(x)", "pass; y = f(x)"),
        ("%time for a in b: f(a)", "for a in b: f(a)"),
        ("%%time\nx = 1", "pass\nx = 1"),
        ("%%bash\nls (", ""),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
    ],
)
def test_ipython_syntax_is_passed_over(cell, python):
    assert as_python(cell)[0] == python


@pytest.mark.parametrize(
    "cell",
    [
        "x = (a\n     % b\n     != c)",
        "x = a \\\n% b",
        "text = '''\n!not a command\n%nor this'''",
        "time = 3\nrun (x)\nenv if a else b\nls -= 1\ntime - start",
        "a = b != c",
    ],
)
def test_python_is_left_alone(cell):
    assert as_python(cell) == (cell, 0)


def test_places_count_within_cells_and_a_broken_cell_hides_no_other():
    parsed = ParsedFile("a.ipynb", notebook("a = 1", "b = 1\nc = (", "  %time d = 2"))
    (problem,) = parsed.problems
    assert (problem.code, problem.cell, problem.line, problem.column) == ("SHP001", 3, 2, 5)
    spans = [parsed.spans[statement.id] for statement in parsed.tree.body]
    places = [(span.cell, span.line, span.column) for span in spans if span.cell != 3]
    assert places == [(2, 1, 1), (4, 1, 9)]


def test_a_notebook_as_other_tools_save_it():
    content = b"\xef\xbb\xbf" + notebook("a = 1\r\nb = 2", score=float("nan"))
    parsed = ParsedFile("A.IPYNB", content)
    assert [parsed.spans[statement.id].line for statement in parsed.tree.body] == [1, 2]


@pytest.mark.parametrize(
    "metadata",
    [{"kernelspec": {"language": "R"}}, {"kernelspec": None, "language_info": {"name": "julia"}}],
)
def test_another_kernels_notebook_has_no_code(metadata):
    parsed = ParsedFile("a.ipynb", notebook("x <- c(1", **metadata))
    assert (parsed.problems, parsed.tree.body) == ([], [])


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"cells": [{"cell_type": "Code"}]}', b"\xff", b"<<<<<<< HEAD"]
)
def test_a_damaged_notebook_is_unreadable(content):
    assert [each.code for each in ParsedFile("a.ipynb", content).problems] == ["SHP002"]
