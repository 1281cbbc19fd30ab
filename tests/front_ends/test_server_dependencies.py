import pytest

from shapecheck.project.checker import Checker
from shapecheck.project.files import Sources
from shapecheck.reporting.hosted import FileResult
from shapecheck.server.dependencies import Change, Dependencies


@pytest.mark.parametrize(
    ("name", "when_rewritten", "when_it_comes_or_goes"),
    [
        ("conf/model.cfg", True, True),
        ("conf/other.cfg", False, False),
        ("conf", False, True),
        ("data/train.bin", True, True),
        ("data", False, True),
        ("images/cats", False, True),
        ("images/cats/1.png", False, False),
        ("last.ckpt", False, True),
        ("pyproject.toml", True, True),
        ("conf/pyproject.toml", False, False),
        ("train.log", False, False),
    ],
)
def test_changes_that_matter(tmp_path, name, when_rewritten, when_it_comes_or_goes):
    def paths(*names):
        return {str(tmp_path / each) for each in names}

    result = FileResult(
        Sources(),
        consulted=dict.fromkeys(paths("conf/model.cfg", "images"), "digest"),
        missing=paths("data/train.bin"),
        present=paths("conf/model.cfg", "images", "last.ckpt"),
    )
    dependencies = Dependencies(Checker(), str(tmp_path / "train.py"), result)
    assert dependencies.include(Change(str(tmp_path / name))) == when_rewritten
    assert dependencies.include(Change(str(tmp_path / name), True)) == when_it_comes_or_goes
