import io
import json

import pytest

import shapecheck

BUG = "import torch\nx = torch.zeros(2, 3)\ny = x @ x\n"
EXTENT = "Nothing here trains; 0 of 0 tensor operations checked.\n"
MODEL = "import torch\ndef project(x):\n    return x @ torch.zeros(4, 2)\n"
TRAIN = "import torch\nfrom model import project\nproject(torch.zeros(5, 8))\n"


def places(output):
    return [(each["path"], each["line"], each["code"]) for each in json.loads(output)]


def test_exit_statuses_and_streams(project, command):
    project({"bug.py": BUG, "clean.py": "import torch"})
    assert command("clean.py") == (0, "", f"No findings. {EXTENT}")
    status, output, errors = command("--format", "concise")
    assert (status, output[:19], errors) == (1, "bug.py:3:5: SHP101 ", f"Found 1 error. {EXTENT}")
    assert command("--exit-zero")[:2] == (0, command()[1])
    assert command("--ignore", "inner-size")[0] == command("--exclude", "bug.py")[0] == 0
    assert "SHP101" in command("--statistics")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone\x1b.py"], r"no such file or folder: gone\x1b.py"),
        (["--select", "SHP999"], "unknown code"),
        (["--explain", "view-stride"], "did you mean 'view-strides'"),
        (["--config", "gone.toml"], "gone.toml"),
        (["--python", "gone"], "does not exist"),
        (["--jobs", "0"], "at least 1"),
        (["--include-imports"], "needs --show-shapes"),
        (["--update-baseline"], "needs --baseline"),
        (["--fix", "--diff"], "not allowed with"),
        (["-", "a.py"], "standard input"),
    ],
)
def test_wrong_usage(project, command, arguments, cause):
    project({"a.py": ""})
    status, output, errors = command(*arguments)
    assert (status, output) == (2, "") and cause in errors


def test_a_named_settings_file(project, command):
    project({"bug.py": BUG, "own.toml": 'ignore = ["SHP1"]'})
    assert command("--config", "own.toml")[0] == 0


def test_a_finding_moves_to_the_call_when_its_file_is_not_checked(project, command):
    project({"model.py": MODEL, "train.py": TRAIN})
    assert places(command("--format", "json")[1]) == [("model.py", 3, "SHP101")]
    output = command("train.py", "--format", "json")[1]
    assert places(output) == [("train.py", 3, "SHP101")] and "(in model.py:3)" in output


def test_bad_files_cost_only_themselves(project, command):
    root = project({"a.py": "def f(:\n", "b.py": "x = a" + " or a" * 10_000, "d.py": BUG})
    (root / "c.py").write_bytes(b"\n\n'\xff'")
    found = places(command("--format", "json")[1])
    assert [code for _, _, code in found] == ["SHP001", "SHP003", "SHP002", "SHP101"]


def test_standard_input_stands_for_its_file(project, command, monkeypatch):
    project({"p/model.py": MODEL, "p/train.py": ""})
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TRAIN.encode("utf-8-sig"))))
    output = command("-", "--stdin-filename", "p/train.py", "--format", "json")[1]
    assert places(output) == [("p/train.py", 3, "SHP101")]


def test_shapes_are_listed_on_their_statements_first_line(project, command):
    train = "from model import f\n(\n    a,\n    b,\n) = f(), 1\n"
    project(
        {"train.py": train, "model.py": "import torch\ndef f():\n y = torch.ones(2)\n return y"}
    )

    def shown(*flags):
        status, output, _ = command("train.py", "--show-shapes", "--format", "json", *flags)
        assert status == 0
        return [
            (e["path"], e["line"], e["name"], e["shapes"][0]["shape"]) for e in json.loads(output)
        ]

    assert shown() == [("train.py", 2, "a", [2])]
    in_model = [("model.py", 3, "y", [2]), ("model.py", 4, "return", [2])]
    assert shown("--include-imports") == [*in_model, ("train.py", 2, "a", [2])]


def test_notebooks_are_found_and_placed_by_cell(project, command):
    sources = ["!pip list\nimport torch", "def (", "x = torch.ones(2, 3)\nx @ x", "x @ x  # noqa"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    project({"a.ipynb": json.dumps({"cells": cells})})
    found = json.loads(command("--format", "json")[1])
    assert [(e["cell"], e["line"], e["code"]) for e in found] == [
        (2, 1, "SHP001"),
        (3, 2, "SHP101"),
    ]


def test_fixing_goes_on_to_the_faults_that_a_fix_uncovers(project, command):
    source = "import torch\na = torch.ones(2, 3).t().view(6) * 2\nb = a.view(2, 3).t().view(6)\n"
    root = project({"a.py": source})
    status, patch, _ = command("--diff")
    assert (status, patch.count("reshape"), (root / "a.py").read_text()) == (1, 2, source)
    assert command("--fix")[0] == 0
    assert (root / "a.py").read_text() == source.replace("view(6)", "reshape(6)")


def test_the_python_api(project):
    root = project({"bug.py": BUG})
    (finding,) = shapecheck.check_paths([root])
    assert isinstance(finding, shapecheck.Finding)
    assert (finding.path, finding.line, finding.end_column) == (str(root / "bug.py"), 3, 10)
    assert shapecheck.check_source(BUG, "bug.py") == [finding]
    assert shapecheck.check_source(BUG, settings=shapecheck.Settings(ignore=["SHP1"])) == []
    assert all(getattr(shapecheck, name) for name in shapecheck.__all__)
