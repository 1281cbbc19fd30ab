"""`# shapecheck: x (B, 96, 7) float32` supplies what is unknown and is held against the rest."""

import json
from textwrap import dedent

import pytest

from shapecheck import Settings
from shapecheck.project.checker import Checker, Shapes

HEAD = """\
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from pickle import loads as load
"""


@pytest.fixture
def check(tmp_path):
    def run(source, **others):
        for name, text in {"train": source, **others}.items():
            (tmp_path / f"{name}.py").write_text(HEAD + dedent(text), encoding="utf-8")
        return Checker(Settings(cache=False), noqa=True).check(
            [str(tmp_path / "train.py")], shapes=Shapes.ASSIGNED
        )

    return run


def found(report):
    return [(finding.name, finding.severity) for finding in report.findings]


def shape_of(report, name):
    [shape] = {info.shape for each in report.shapes if each.name == name for info in each.shapes}
    return shape


PLACES = [
    "x = load()  DECLARE\nUSE",
    "x = load(\n    1,  DECLARE\n)\nUSE",
    "x = load(\n    1,\n)  DECLARE\nUSE",
    "x: torch.Tensor = load()  DECLARE\nUSE",
    "x = load()\nDECLARE\nUSE",
    "DECLARE\nx = load()\nUSE",
    "x = load()\nUSE  DECLARE",
    "a = 1; x = load()  DECLARE\nUSE",
    "for x, y in load():  DECLARE\n    USE",
    "for x, y in load():\n    DECLARE\n    USE",
    "for x in load(): USE  DECLARE",
    "with torch.no_grad(), load() as x:  DECLARE\n    USE",
    "if True:\n    x = load()\n    DECLARE\nelse:\n    x = 1\nUSE",
    "x = load()\nif False:\n    x = 1\nelse:\n    DECLARE\n    USE",
    "def f(x):  DECLARE\n    USE",
    "def f(x):  DECLARE\n    USE\nf(load())",
    "def f(\n    n,\n    x,  DECLARE\n):\n    '''Text.'''\n    USE",
    "def f(\n    DECLARE\n    x,\n):\n    USE",
    "def f(x=None):  DECLARE\n    if x is not None:\n        USE",
    "@torch.no_grad()\ndef f(x):\n    '''Text.'''\n    DECLARE\n    USE",
    "DECLARE\ndef f(x):\n    USE",
    "x = load() if load() else torch.ones(3)  DECLARE\nUSE",
    "x = load()  # noqa: E501  DECLARE  # shapecheck: ignore[SHP201]\nUSE",
]


@pytest.mark.parametrize("source", PLACES)
def test_a_declaration_takes_effect_where_it_stands(check, source):
    source = source.replace("DECLARE", "# shapecheck: x (B, 96, 7) float32")
    report = check(source.replace("USE", "out = nn.Linear(8, 2)(x)"))
    is_guarded = "None" in source
    assert found(report) == [("inner-size", "warning" if is_guarded else "error")]


@pytest.mark.parametrize(
    ("target", "setup"),
    [
        ("self.data", "self.data = load()"),
        ("self.__data", "self.__data = load()"),
        ("batch['x']", "batch = load()"),
        ("batch['x']", "batch = {'x': load()}"),
        ("batch[0]", "batch = (load(), 1)"),
        ("batch.x", "batch = load()"),
    ],
)
def test_attributes_and_items(check, target, setup):
    report = check(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                {setup}  # shapecheck: {target} (5, 7)
                out = torch.relu({target})
        Net()
    """)
    assert shape_of(report, "out") == (5, 7)


def test_sizes_are_expressions_over_variables_and_axes(check):
    report = check("""
        import torchvision.transforms as T
        class Config:
            heads = 4
        width, names = 8, ["a", "b"]
        x = load()  # shapecheck: x (T, width // 2, Config.heads * 3, len(names), 2 * T, _)
        y = load()  # shapecheck: y (..., x.size(1), x.shape[-3])
        z = y.view(-1, 4, 12)[0]
    """)
    assert shape_of(report, "x")[:5] == ("T", 4, 12, 2, "2*T")
    assert shape_of(report, "z") == (4, 12)


def test_a_name_that_is_only_assigned_later_is_an_axis(check):
    report = check("""
        for x in (torch.ones(4, 2), torch.ones(3, 2)):  # shapecheck: x (B, 2)
            B, width = x.shape
    """)
    assert found(report) == []


@pytest.mark.parametrize(
    ("declaration", "reason"),
    [
        ("x (4, 3, 1)", "the rank must be 3"),
        ("x (..., 4, 3, 1)", "at least 3"),
        ("x (5, ...)", "a size of 4 stands where 5"),
        ("x (N, N)", "a size of 3 stands where 4"),
        ("x (N, 3), y (N,)", "a size of 6 stands where 4"),
        ("x (4, n)", "a size of 3 stands where 9"),
        ("x (4, 3) int64", "it is float32"),
        ("y (6,) < 5", "it holds 5"),
        ("pair (2,)", "`pair` is a tuple"),
    ],
)
def test_what_is_known_is_checked(check, declaration, reason):
    source = "n, x, y, pair = 9, torch.ones(4, 3), torch.arange(6), (1, 2)  # shapecheck: "
    [finding] = check(source + declaration).findings
    assert (finding.name, finding.severity) == ("annotation-mismatch", "error")
    assert reason in finding.message
    assert check(source + "x (N, 3) float, y (2 * 3,) long < 6").findings == []


def test_the_names_of_a_def_hold_throughout_the_call(check):
    report = check("""
        def pool(x):  # shapecheck: x (B, T, C)
            y = x.mean(2)  # shapecheck: y (B, C)
        pool(torch.ones(2, 3, 4))
    """)
    assert found(report) == [("annotation-mismatch", "error")]


def test_a_bound_meets_the_number_of_classes(check):
    source = """
        for x, y in load():  # shapecheck: x (B, 7) float32, y (B,) int64 < 10
            F.cross_entropy(nn.Linear(7, CLASSES)(x), y).backward()
    """
    assert found(check(source.replace("CLASSES", "9"))) == [("index-value", "warning")]
    report = check(source.replace("CLASSES", "10"))
    assert (found(report), [run.loss for run in report.coverage.runs]) == ([], ["checked"])


TOKENS = """
    data = {source}  {declaration}
    starts = torch.randint(len(data) - 16, (4,))
    x = torch.stack([torch.from_numpy(data[i : i + 16].astype(np.int64)) for i in starts])
    model = nn.Sequential(nn.Embedding(50, 8), nn.Flatten(), nn.Linear({width}, 3))
    F.cross_entropy(model(x), torch.zeros(4).long()).backward()
"""


@pytest.mark.parametrize("source", ["np.memmap('none.bin', dtype=np.uint16, mode='r')", "load()"])
def test_an_array_of_tokens_gets_the_run_checked(check, source):
    def run(declaration, width=128):
        return check(TOKENS.format(source=source, declaration=declaration, width=width))

    [record] = run("").coverage.runs
    if source == "load()":
        assert record.lost[0].advice.endswith("them: # shapecheck: data (SIZES) DTYPE")
    declaration = "# shapecheck: data (tokens,) uint16"
    assert [record.loss for record in run(declaration).coverage.runs] == ["checked"]
    assert [name for name, _ in found(run(declaration, 64))] == ["inner-size"]


def test_an_array_is_not_taken_for_a_tensor(check):
    report = check("""
        a = load()  # shapecheck: a (2, 3, 4)
        b = torch.from_numpy(a).sum(0)
        c = load()  # shapecheck: c (2, 3, 4) np.float32
        d = torch.tensor(c.transpose(0, 2, 1).repeat(2, 1))
    """)
    assert (found(report), shape_of(report, "b"), shape_of(report, "d")) == ([], (3, 4), (2, 8, 3))


def test_a_declaration_in_an_imported_module(check):
    report = check(
        "from data import rows\nout = rows.sum(0)", data="rows = load()  # shapecheck: rows (5, 7)"
    )
    assert shape_of(report, "out") == (7,)


def test_notebook_cells(tmp_path):
    cells = [HEAD, "%time x = load()", "# shapecheck: x (5, 7)", "# shapecheck: x", "x.view(36)"]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook))
    findings = Checker(Settings(cache=False)).check([str(tmp_path / "a.ipynb")]).findings
    assert [(f.cell, f.name) for f in findings] == [
        (4, "unreadable-declaration"),
        (5, "element-count"),
    ]


@pytest.mark.parametrize(
    ("declaration", "reason"),
    [
        ("", "expected a name"),
        ("x 3 x 4", "expected a name"),
        ("x (3, 4", "not closed"),
        ("x (3,, 4)", "a size is missing"),
        ("x (3 4)", "`3 4` is no number"),
        ("x (-1, 4)", "`-1` is no size"),
        ("x (1.5,)", "`1.5` is no number"),
        ("x (open(3),)", "is no number"),
        ("x (..., 3, ...)", "only one"),
        ("x (3,) flaot32", "`flaot32` is no dtype"),
        ("x (3,) y (4,)", "put a comma"),
        ("x (3,) float32 < 4", "bounds whole numbers"),
        ("x (SIZES) DTYPE", "in place of SIZES"),
        ("xs (3,)", "no variable `xs`"),
        ("3 (3,)", "no variable"),
        pytest.param(f"x ({'1+' * 900}1)", "longer than", id="long"),
    ],
)
def test_one_that_cannot_be_read_is_a_finding_and_costs_nothing_else(check, declaration, reason):
    first, second = check(
        f"x = load()  # shapecheck: {declaration}\ntorch.ones(3).view(2)"
    ).findings
    assert (first.name, first.line, first.column) == ("unreadable-declaration", 6, 13)
    assert reason in first.message
    assert second.name == "element-count"


def test_suppressions_and_strings_are_no_declarations(check):
    report = check("""
        x = torch.ones(3)  # shapecheck: x (4,)  # shapecheck: ignore[annotation-mismatch]
        y = torch.ones(3)  # shapecheck: y (4,)  # noqa: SHP703
        z = "# shapecheck: nothing"
    """)
    assert found(report) == []


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("x = load()", "them: # shapecheck: x (SIZES) DTYPE"),
        ("x = torch.tensor(load()).long()", "them: # shapecheck: x (SIZES) int64"),
        ("for x, names in load():\n    pass", "them: # shapecheck: x (SIZES) DTYPE"),
        ("x, names = load()", "them: # shapecheck: x (SIZES) DTYPE"),
        ("loader = load()\nx = next(iter(loader))", "`x` is set: # shapecheck: x (SIZES) DTYPE"),
        (
            "class Data:\n    def __init__(self):\n        self.rows = load()\nx = Data().rows",
            "them: # shapecheck: self.rows (SIZES) DTYPE",
        ),
    ],
)
def test_the_advice_fits_the_line(check, source, advice):
    [run] = check(f"{source}\nnn.Embedding(3, 1)(x).sum().backward()").coverage.runs
    assert run.lost[0].advice.endswith(advice)
