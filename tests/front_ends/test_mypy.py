import re

from front_ends.commands import BUG, MENDED, MODEL, TRAIN, run, write
from shapecheck_plugin.mypy import plugin

UNANNOTATED = """\
import torch


def scores():
    return torch.zeros(2, 3) @ torch.zeros(4, 5)


count: int = "many"
"""
# With this between them, mypy itself sees no reason to look at train.py again.
THROUGH = "import inner\n\n\ndef project(x):\n    return inner.project(x)\n"


def errors(folder, *arguments, command="mypy"):
    text = run(folder, command, *arguments).text
    return sorted(re.findall(r"^(\S+): error: (?:(SHP\d+) )?.*\[(\S+)\]$", text, re.MULTILINE))


def test_reports_in_unannotated_functions_cold_and_from_the_cache(mypy_project):
    write(
        mypy_project,
        plain=UNANNOTATED,
        by_name=BUG.rstrip() + "  # type: ignore[view-strides]\n",
        by_family=BUG.rstrip() + "  # type: ignore[shapecheck]\n",
        whole_file="# type: ignore\n" + BUG,
    )
    expected = [("plain.py:5:12", "SHP101", "inner-size"), ("plain.py:8:14", "", "assignment")]
    assert errors(mypy_project, ".") == expected
    assert errors(mypy_project, ".") == expected


def test_cache_notices_a_changed_body_two_imports_away(mypy_project):
    write(mypy_project, inner=MODEL.format(rows=8), model=THROUGH, train=TRAIN)
    assert errors(mypy_project, "train.py") == []
    write(mypy_project, inner=MODEL.format(rows=16))
    assert errors(mypy_project, "train.py") == [("train.py:4:10", "SHP101", "inner-size")]


def test_shadow_file_and_program_text(mypy_project):
    write(mypy_project, model=MENDED, unsaved=BUG)
    shadowed = errors(mypy_project, "--shadow-file", "model.py", "unsaved.py", "model.py")
    assert shadowed == [("model.py:4:10", "SHP202", "view-strides")]
    assert errors(mypy_project, "-c", BUG) == [("<string>:4:10", "SHP202", "view-strides")]


def test_daemon_follows_edits_in_a_package(mypy_project):
    package = mypy_project / "nets"
    package.mkdir()
    model = THROUGH.replace("import inner", "from . import inner")
    write(package, __init__="", inner=MODEL.format(rows=8), model=model)
    write(mypy_project, train=TRAIN.replace("from model", "from nets.model"))

    def check():
        return errors(mypy_project, "run", "--timeout", "60", "--", "train.py", command="dmypy")

    try:
        assert check() == []
        write(package, inner=MODEL.format(rows=16))
        assert check() == [("train.py:4:10", "SHP101", "inner-size")]
        write(package, inner=MODEL.format(rows=8))
        assert check() == []
        write(mypy_project, train=BUG)
        assert check() == [("train.py:4:10", "SHP202", "view-strides")]
    finally:
        run(mypy_project, "dmypy", "stop")


def test_untested_major_version_is_announced(capsys):
    plugin("1.11.2")
    assert capsys.readouterr().err == ""
    plugin("99.0.0")
    assert "not tested with mypy 99.0.0" in capsys.readouterr().err
