import os
from pathlib import Path

import pytest

from shapecheck import Settings, SettingsError
from shapecheck.project.checker import Checker
from shapecheck.project.settings import reports


def discovered(*paths, **overrides):
    found = Checker(overrides=overrides).discover(paths or ["."])
    return [Path(path).relative_to(Path.cwd()).as_posix() for path in found]


def empty(names):
    return dict.fromkeys(names.split(), "")


def test_discovery_passes_over_environments_and_link_loops(project):
    root = project(empty("a.py b.ipynb c.txt myenv/pyvenv.cfg myenv/x.py .tox/x.py"))
    project({"ü b/c d.py": ""})
    (root / "loop").symlink_to(root)
    (root / "0.py").symlink_to(root / "a.py")
    (root / "dangling.py").symlink_to(root / "nothing")
    os.mkfifo(root / "pipe.py")
    assert discovered(".", "a.py", "./a.py") == ["a.py", "b.ipynb", "ü b/c d.py"]


def test_gitignore(project):
    project(empty("a.py out/b.py p/gen_a.py p/gen_b.py p/q/a.py local.py"))
    project({".gitignore": "out/\ngen_*\n!\n", "p/.gitignore": "!gen_b.py\n/a.py\n"})
    project({".git/info/exclude": "local.py"})
    assert discovered() == ["a.py", "p/gen_b.py", "p/q/a.py"]
    assert discovered("p") == ["p/gen_b.py", "p/q/a.py"]
    assert discovered("out", "local.py") == ["local.py", "out/b.py"]
    assert len(discovered(respect_gitignore=False)) == 6


def test_excludes_spare_named_files_unless_forced(project):
    project(empty("a.py old/b.py p/old/c.py p/x_pb2.py q/r/d.py r/e.py venv/f.py"))
    project({"pyproject.toml": '[tool.shapecheck]\nextend-exclude = ["old", "*_pb2.py", "q/r/"]'})
    assert discovered() == ["a.py", "r/e.py"]
    assert discovered("old/b.py") == ["old/b.py"]
    assert discovered("old/b.py", "q/r", "a.py", force_exclude=True) == ["a.py"]


@pytest.mark.parametrize(
    ("settings", "reported"),
    [
        ({}, "001 101 201 202"),
        ({"select": ["SHP2"]}, "001 201 202"),
        ({"ignore": ["SHP2", "syntax-error"]}, "101"),
        ({"ignore": ["SHP2"], "extend_select": ["view-strides"]}, "001 101 202"),
        ({"select": ["SHP202"], "ignore": ["SHP202"]}, "001"),
        ({"select": ["SHP9"]}, "001"),
        ({"select": ["SHP905"]}, "001 905"),
        ({"select": ["ALL"]}, "001 101 201 202 905"),
        ({"per_file_ignores": {"tests": ["SHP1"], "other/*": ["SHP2"]}}, "001 201 202"),
    ],
)
def test_selection(settings, reported):
    path, numbers = str(Path.cwd() / "tests" / "a.py"), ["001", "101", "201", "202", "905"]
    assert [
        n for n in numbers if reports(Settings(**settings), f"SHP{n}", path)
    ] == reported.split()


def test_each_file_takes_the_nearest_table_and_flags_go_on_top(project):
    project(
        {
            "pyproject.toml": '\ufeff[tool.shapecheck]\r\nignore = ["SHP1"]',
            "a/pyproject.toml": "[tool.other]",
            "b/pyproject.toml": '[tool.shapecheck]\nignore = ["SHP2"]',
        }
    )
    checker = Checker(overrides={"ignore": ["SHP3"]})
    assert checker.settings_for("a/x.py").ignore == ("SHP1", "SHP3")
    assert checker.settings_for("b/x.py").ignore == ("SHP2", "SHP3")
    assert Checker(overrides={"select": ["SHP1"]}).settings_for("x.py").ignore == ()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("selct = []", "unknown setting 'selct'; did you mean 'select'"),
        ("extend_select = []", "did you mean 'extend-select'"),
        ('ignore = ["view-stride"]', "did you mean 'view-strides'"),
        ('extend-select = "SHP1"', "extend-select: Expected `array`"),
        ("jobs = 0", "at least 1"),
        ("jobs =", "not valid TOML"),
    ],
)
def test_wrong_settings_name_the_file_and_the_cause(project, line, message):
    project({"pyproject.toml": f"[tool.shapecheck]\n{line}\n"})
    with pytest.raises(SettingsError, match=f"pyproject.toml.*{message}"):
        discovered()
