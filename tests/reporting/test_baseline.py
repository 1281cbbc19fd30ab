import json
from pathlib import Path

import pytest
from front_ends.commands import BUG, MENDED, run, write

from shapecheck import Settings, check_paths
from shapecheck.project.files import Sources
from shapecheck.reporting.baseline import BaselineError, new_findings

# Users have files like this one in their repositories: every release must read it. Never edit it.
VERSION_1 = Path(__file__).with_name("baseline-version-1.json")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "models").mkdir()
    write(tmp_path / "models", merge=BUG)
    (tmp_path / "baseline.json").write_bytes(VERSION_1.read_bytes())
    return tmp_path


def new_lines(project):
    findings = check_paths([project], Settings(cache=False))
    return [
        each.line for each in new_findings(project / "baseline.json", findings, Sources().lines)
    ]


def update(project, *files):
    done = run(project, "shapecheck", "--baseline", "baseline.json", "--update-baseline", *files)
    if done.returncode:
        raise BaselineError(done.stderr.decode())
    return json.loads((project / "baseline.json").read_text())


@pytest.mark.parametrize(
    "edited",
    [
        BUG,
        "# moved\n\n" + BUG,
        BUG.replace("merged = ", "if True:\n\trenamed = "),
        BUG.replace("(6, 4)", "(\n    6,\n    4,\n)  # reformatted"),
    ],
)
def test_version_1_covers_its_finding_wherever_it_moves(project, edited):
    write(project / "models", merge=edited)
    assert new_lines(project) == []


def test_changed_repeated_or_copied_finding_is_new(project):
    write(project / "models", merge=BUG.replace("6, 4", "24"))
    assert new_lines(project) == [4]
    write(project / "models", merge=BUG + "again = heads.view(6, 4)\n")
    assert new_lines(project) == [5]
    write(project / "models", merge=BUG, copy=BUG)
    assert new_lines(project) == [4]


def test_written_file_is_version_1(project):
    (project / "baseline.json").unlink()
    update(project, project / "models" / "merge.py")
    assert (project / "baseline.json").read_text() == VERSION_1.read_text()


def test_update_keeps_unchecked_files_and_drops_mended_or_deleted_ones(project):
    def paths(baseline):
        return [entry["path"] for entry in baseline["findings"]]

    write(project, other=BUG)
    assert paths(update(project, project / "other.py")) == ["models/merge.py", "other.py"]
    write(project, other=MENDED)
    (project / "models" / "merge.py").unlink()
    assert paths(update(project, project / "other.py")) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 2, "findings": {}}', "version 2.*upgrade"),
        ('{"name": "something else"}', "not a shapecheck baseline"),
        ('{"version": 1, "findings": [{"path": 1}]}', "not a shapecheck baseline"),
        ("<<<<<<< HEAD", "not a shapecheck baseline"),
    ],
)
def test_newer_or_foreign_file_is_refused_and_left_alone(project, content, cause):
    (project / "baseline.json").write_text(content)
    with pytest.raises(BaselineError, match=cause):
        new_lines(project)
    with pytest.raises(BaselineError, match=cause):
        update(project, project / "models" / "merge.py")
    assert (project / "baseline.json").read_text() == content


def test_command_reports_only_new_findings_from_any_folder(project):
    (project / "baseline.json").unlink()
    (project / "pyproject.toml").write_text('[tool.shapecheck]\nbaseline = "baseline.json"\n')
    missing = run(project, "shapecheck")
    assert (missing.returncode, b"--update-baseline" in missing.stderr) == (2, True)
    assert run(project, "shapecheck", "--update-baseline").returncode == 0
    write(project / "models", new=BUG)
    shown = run(project / "models", "shapecheck", "--format", "concise")
    assert [line.split()[:2] for line in shown.text.splitlines()] == [["new.py:4:10:", "SHP202"]]
