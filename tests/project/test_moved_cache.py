"""The cache serves a checkout at another path, and the prelude's trees follow its edits."""

import shutil

import pytest

from shapecheck.project import lowered_prelude, pool, trees
from shapecheck.project.cache import Cache
from shapecheck.project.checker import Checker
from shapecheck.project.files import Sources

TRAIN = "import torch\nfrom model import f\nf(torch.zeros(5, 8))\n"
MODEL = "import torch\ndef f(x):\n    return x @ torch.zeros(4, 2)\n"
READER = "import torch\nn = int(open({!r}).read())\ntorch.ones(n) @ torch.ones(4)\n"


@pytest.fixture
def check(monkeypatch):
    """The findings in a checkout's `train.py`, and whether it had to be analysed."""
    tasks, run_tasks = [], pool.run_tasks
    monkeypatch.setattr(pool, "run_tasks", lambda *a: tasks.extend(a[1]) or run_tasks(*a))

    def run(root, **overrides):
        tasks.clear()
        monkeypatch.chdir(root)
        return Checker(overrides=overrides).check(["train.py"]).findings, bool(tasks)

    return run


def test_a_moved_checkout_is_not_analysed_again(project, check):
    top = project({"one/.git/HEAD": "", "one/train.py": TRAIN, "one/model.py": MODEL})
    assert check(top / "one")[1]
    other = shutil.copytree(top / "one", top / "deeper/two")
    findings, was_analysed = check(other)
    assert findings and not was_analysed
    assert findings == check(other, cache=False)[0]
    assert all(finding.path.startswith(str(other)) for finding in findings)


def test_an_edit_in_the_moved_checkout_is_seen(project, check):
    top = project({"one/.git/HEAD": "", "one/train.py": TRAIN, "one/model.py": MODEL})
    assert check(top / "one")[0]
    shutil.copytree(top / "one", top / "two")
    project({"two/model.py": MODEL.replace("4", "8")})
    assert check(top / "two") == ([], True)


def test_a_file_beside_the_checkout_is_looked_for_anew(project, check):
    script = READER.format("../n.txt")
    top = project({"a/p/.git/HEAD": "", "a/p/train.py": script, "a/n.txt": "3", "b/n.txt": "4"})
    assert check(top / "a/p")[0]
    assert check(shutil.copytree(top / "a/p", top / "b/p")) == ([], True)


def test_a_path_that_the_source_spells_out_does_not_move(project, check, tmp_path):
    script = READER.format(str(tmp_path / "one/n.txt"))
    top = project({"one/.git/HEAD": "", "one/train.py": script, "one/n.txt": "3"})
    assert check(top / "one")[0]
    shutil.copytree(top / "one", top / "two")
    project({"one/n.txt": "4"})
    assert check(top / "two") == ([], True)


def test_the_prelude_is_parsed_once_for_each_content(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "PRELUDE", str(tmp_path))
    monkeypatch.setattr(trees, "prelude_cache", lambda: Cache(str(tmp_path / "kept"), ""))
    monkeypatch.setattr(lowered_prelude, "FOLDER", str(tmp_path / "kept"))
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    parses, parse = [], trees.Trees._parse
    monkeypatch.setattr(trees.Trees, "_parse", lambda *a: parses.append(None) or parse(*a))
    seen = []
    for text in ("a = 1", "a = 1", "a = 2"):
        (tmp_path / "layer.py").write_text(text)
        tree = trees.Trees().lowered(str(tmp_path / "layer.py"), Sources()).tree
        seen.append((tree.body[0].value.value, len(parses)))
    assert seen == [(1, 1), (1, 1), (2, 2)]
