import io
import json
from pathlib import Path

import pytest

from shapecheck.findings.analysis import ShapeInfo, Statistics
from shapecheck.findings.coverage import Coverage
from shapecheck.findings.finding import Edit, Finding, Fix, NamedShapes, Note, Span
from shapecheck.reporting.coverage import render_summary
from shapecheck.reporting.formats import FORMATS, render_findings
from shapecheck.reporting.shapes import render_shapes
from shapecheck.reporting.statistics import render_statistics
from shapecheck.reporting.terminal import wants_color

MODEL = ["def merge(x):", "    y = x.t()", "    return y.view(-1)"]


def span(path, line, column, end_line, end_column):
    path = str(Path.cwd() / path)
    return {"path": path, "line": line, "column": column} | {
        "end_line": end_line,
        "end_column": end_column,
    }


def finding(path="model.py", at=(3, 12, 3, 22), **fields):
    defaults = {"code": "SHP202", "name": "view-strides", "severity": "error", "message": "no view"}
    return Finding(**span(path, *at), **defaults | fields)


def note(message, path="model.py", at=(2, 11, 2, 14)):
    return Note(**span(path, *at), message=message)


def render(format, *findings, source=MODEL, color=False):
    files = {"train.py": ["merge(x)"], "gone.py": []}
    return render_findings(
        findings, format, lambda path, cell: files.get(Path(path).name, source), color
    )


def test_full_shows_notes_in_every_file_and_then_the_remarks():
    notes = (
        note("reordered here"),
        note("called here", "train.py", (1, 1, 1, 9)),
        note("made here", "gone.py"),
    )
    assert render("full", finding(notes=notes, details=("y is (3, 2)",), help="reshape")) == (
        "error[SHP202] view-strides: no view\n"
        " --> model.py:3:12\n"
        "  |\n"
        "2 |     y = x.t()\n"
        "  |           --- reordered here\n"
        "3 |     return y.view(-1)\n"
        "  |            ^^^^^^^^^^\n"
        " ::: train.py:1:1\n"
        "  |\n"
        "1 | merge(x)\n"
        "  | -------- called here\n"
        "  = gone.py:2:11: made here\n"
        "  = y is (3, 2)\n"
        "  = help: reshape\n"
    )


@pytest.mark.parametrize(
    ("before", "columns"),
    [("\t", 4), ("形状 = ", 7), ("e\u0301 = ", 4), ("'😀', ", 6), ("'\x1b', ", 8)],
)
def test_underline_lies_under_the_text(before, columns):
    at = (1, len(before) + 1, 1, len(before) + 4)
    shown = render("full", finding(at=at), source=[f"{before}a@b"])
    assert shown.splitlines()[-1] == "  | " + " " * columns + "^^^"


def test_long_calls_and_long_lines_are_cut():
    tall = render("full", finding(at=(1, 1, 32, 2)), source=["f(", *["    x,"] * 30, ")"])
    assert len(tall.splitlines()) < 16
    assert tall.endswith("...\n32 | )\n   | ^\n")
    wide = render("full", finding(at=(1, 5001, 1, 5004)), source=["x" * 5000 + "a@b" + "x" * 5000])
    *_, text, underline = wide.splitlines()
    assert len(text) < 220
    assert text.index("a@b") == underline.index("^^^")


def test_finding_without_readable_source_still_has_its_place():
    assert render("full", finding("gone.py")).endswith(" --> gone.py:3:12\n")


def test_concise_is_one_line_and_names_cells():
    called = finding("train.py", notes=(note("fails here"),))
    assert render("concise", called, finding("a.ipynb", cell=2)) == (
        "train.py:3:12: SHP202 no view\na.ipynb:cell 2:3:12: SHP202 no view\n"
    )


def test_json_has_the_documented_fields():
    plain, in_cell = json.loads(render("json", finding(notes=(note("here"),)), finding(cell=4)))
    place = {"path": "model.py", "line": 2, "column": 11, "end_line": 2, "end_column": 14}
    assert plain == {
        "path": "model.py",
        "line": 3,
        "column": 12,
        "end_line": 3,
        "end_column": 22,
        "code": "SHP202",
        "name": "view-strides",
        "severity": "error",
        "message": "no view",
        "notes": [{**place, "message": "here"}],
        "details": [],
        "help": None,
        "fix": None,
    }
    assert in_cell["cell"] == 4
    assert json.loads(render("json")) == []


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_never_come_out_raw(format):
    text = "\x1b[2J\x07\x9b\u202e\x7f\r\udcff\n::error::"
    odd = finding(
        f"{text}.py", message=text, help=text, details=(text,), notes=(note(text, f"b{text}.py"),)
    )
    shown = render(format, odd, source=[text] * 3)
    assert shown.replace("\n", "").isprintable()
    assert "\n::error::" not in shown


def test_github_escapes_properties_and_message():
    odd = finding("a,b:c%.py", message="100%0A", help="reshape", severity="warning")
    assert render("github", odd) == (
        "::warning title=shapecheck (SHP202 view-strides),file=a%2Cb%3Ac%25.py,"
        "line=3,endLine=3,col=12,endColumn=22"
        "::a,b:c%25.py:3:12: SHP202 100%250A%0Ahelp: reshape\n"
    )


def test_gitlab_fingerprints_are_distinct_and_survive_a_move():
    twice = json.loads(
        render("gitlab", finding(), finding(at=(6, 12, 6, 22)), source=MODEL + MODEL)
    )
    [moved] = json.loads(render("gitlab", finding(at=(4, 12, 4, 22)), source=["", *MODEL]))
    assert moved["fingerprint"] == twice[0]["fingerprint"] != twice[1]["fingerprint"]
    assert moved["location"] == {"path": "model.py", "lines": {"begin": 4, "end": 4}}
    assert (moved["check_name"], moved["severity"]) == ("SHP202", "major")


def test_sarif_quotes_paths_and_keeps_messages_plain():
    edit = Edit(line=3, column=14, end_line=3, end_column=18, text="reshape")
    fix = Fix(message="reshape", edits=(edit,))
    odd = finding("my mödel#.py", message="layers[0](x) {0}", notes=(note("here"),), fix=fix)
    [run] = json.loads(render("sarif", odd))["runs"]
    [result] = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "SHP202"
    assert result["message"]["text"] == r"layers\[0\](x) {{0}}"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20m%C3%B6del%23.py", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 3, "startColumn": 12, "endLine": 3, "endColumn": 22},
    }
    assert result["relatedLocations"][0]["message"] == {"text": "here"}
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"] == {"text": "reshape"}


@pytest.mark.parametrize("format", ["sarif", "github", "gitlab"])
def test_line_of_a_cell_is_not_given_as_a_line_of_the_file(format):
    shown = render(format, finding("a.ipynb", at=(77, 1, 77, 2), cell=5))
    assert "cell 5" in shown
    assert not any(field in shown for field in ("=77", ": 77"))


def test_colour_only_on_request(monkeypatch):
    assert "\x1b[1;31merror[SHP202]" in render("full", finding(), color=True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    assert not wants_color(io.StringIO())
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert wants_color(io.StringIO())
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_color(io.StringIO())


def test_shapes_stand_beside_their_lines():
    def named(name, line, *shapes):
        path = str(Path.cwd() / "model.py")
        return NamedShapes(
            path=path, line=line, name=name, shapes=shapes, span=Span(None, *[1] * 4)
        )

    shapes = [
        named("x", 1, ShapeInfo(None, None, None, tail=(8,)), ShapeInfo((None,), "int64", True)),
        named("y", 2, ShapeInfo(("n", 2), "float32", False, (1, "n"))),
    ]
    assert render_shapes(shapes, "full", lambda *_: MODEL, False, [shapes[0].path]) == (
        "model.py\n"
        "1 | def merge(x):  # x: (..., 8) | (?,) int64\n"
        "2 |     y = x.t()  # y: (n, 2) float32 strides (1, n)\n"
        "3 |     return y.view(-1)\n"
    )
    assert json.loads(render_shapes(shapes, "json", lambda *_: MODEL, False, ()))[1] == {
        "path": "model.py",
        "line": 2,
        "name": "y",
        "shapes": [
            {"shape": ["n", 2], "dtype": "float32", "contiguous": False, "strides": [1, "n"]}
        ],
    }


def test_statistics_and_summary():
    findings = [finding(), finding(), finding(code="SHP901", name="other", severity="warning")]
    assert render_summary(findings, Coverage(), Statistics(3, 1)) == (
        "Found 2 errors and 1 warning. Nothing here trains; 3 of 4 tensor operations checked.\n"
    )
    assert render_statistics(findings, Statistics(1500, 500, {"load": 1, "fused\x1b": 7})) == (
        "Findings\n"
        "        2  SHP202 view-strides\n"
        "        1  SHP901 other\n"
        "\n"
        "Tensor operations\n"
        "    1,500  checked (75%)\n"
        "      500  with operands of unknown shape\n"
        "\n"
        "Unknown calls, by tensors lost\n"
        "        7  fused\\x1b\n"
        "        1  load\n"
    )
