import subprocess
import sys

import pytest

from shapecheck.project import checker, pool
from shapecheck.project.checker import Checker

MODEL = "from sizes import ROWS\nimport torch\ndef f(x):\n    return x @ torch.zeros(ROWS, 2)\n"
TRAIN = "import torch\nfrom model import f\nf(torch.zeros(5, 8))\n"
FILES = {"a/train.py": TRAIN, "a/model.py": MODEL, "sizes.py": "ROWS = 4"}


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files that were handed to a worker."""
    names, run_tasks = [], pool.run_tasks

    def spy(run, tasks, *rest):
        names.extend(task.path.rpartition("/")[2] for task in tasks)
        return run_tasks(run, tasks, *rest)

    monkeypatch.setattr(pool, "run_tasks", spy)
    return names


def check(files=("a/train.py",), **overrides):
    return Checker(overrides=overrides).check(files).findings


def test_an_edit_two_imports_away_and_its_reversal(project, analysed):
    project({**FILES, "other.py": "import torch"})
    files = ["a/train.py", "other.py"]
    cold = check(files)
    assert len(cold) == 1 and check(files) == cold
    project({"sizes.py": "ROWS = 8"})
    assert check(files) == []
    project(FILES)
    assert check(files) == cold
    assert analysed == ["train.py", "other.py", "train.py", "train.py"]


def test_a_new_file_that_an_import_would_find_first(project):
    project(FILES)
    assert check()
    project({"a/sizes.py": "ROWS = 8"})
    assert not check()


def test_a_skipped_file_is_checked_once_its_import_reaches_torch(project):
    project({"a/train.py": "from data import x\nx @ x", "a/data.py": "x = 1"})
    assert not check()
    project({"a/data.py": "import torch\nx = torch.ones(2, 3)"})
    assert check()


def test_an_unsaved_buffer_leaves_nothing_behind(project):
    root = project(FILES)
    report = Checker().check(["a/train.py"], overlay={"sizes.py": "ROWS = 8"})
    assert report.findings == [] and str(root / "sizes.py") in report.consulted
    assert check()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"SHP101", b"SHP102")]
)
def test_a_damaged_cache_changes_nothing(project, damage):
    root = project(FILES)
    cold = check()
    for file in (root / ".shapecheck_cache").glob("*/*"):
        file.write_bytes(damage(file.read_bytes()))
    assert check() == cold


def test_a_cache_that_cannot_be_written_or_is_off(project):
    root = project(FILES)
    assert check(cache_dir="sizes.py/cache") == check(cache=False) != []
    assert not (root / ".shapecheck_cache").exists()


def test_order_and_jobs_change_nothing(project, monkeypatch):
    monkeypatch.setattr(checker, "BYTES_PER_WORKER", 1)
    project({**FILES, "a/again.py": TRAIN.replace("8", "9")})
    files = [*FILES, "a/again.py"]
    assert check(files, jobs=1, cache=False) == check(files[::-1], jobs=2, cache=False) != []


def test_a_warm_run_imports_no_parser_and_no_interpreter_and_git_sees_no_cache(project):
    root = project(FILES)
    check(list(FILES))
    command = [sys.executable, "-X", "importtime", "-m", "shapecheck"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "SHP101" in done.stdout and "shapecheck.project.merge" in done.stderr
    for heavy in ("libcst", "shapecheck.interpreter", "shapecheck.rules", "project.pool"):
        assert heavy not in done.stderr
    subprocess.run(["git", "init", "-q"], check=True)
    status = subprocess.run(["git", "status", "--short"], capture_output=True, text=True)
    assert (root / ".shapecheck_cache").exists() and "cache" not in status.stdout


def test_files_of_a_package_do_not_depend_on_each_other_through_its_registry(project, analysed):
    model = "import torch\nfrom .table import MODELS\nALIAS = MODELS.get('some_model')\n"
    stars = "from .first import *\nfrom .second import *\n"
    files = {"zoo/table.py": "MODELS = {}", "zoo/first.py": model, "zoo/second.py": model}
    project({**files, "zoo/__init__.py": stars})
    check(["zoo/first.py"])
    project({"zoo/second.py": f"{model}WIDTH = 2\n"})
    check(["zoo/first.py"])
    assert analysed == ["first.py"]
