"""Remembering calls saves time and changes no result."""

from pathlib import Path

import pytest

from shapecheck.interpreter.remembering import calls, recordings
from shapecheck.project.analyzer import Analyzer
from shapecheck.project.cache import Cache
from shapecheck.project.files import Sources
from shapecheck.project.results import Shapes, Task
from shapecheck.project.search import SearchSettings
from shapecheck.project.stack import on_deep_stack
from shapecheck.project.trees import Trees

ROOT = Path(__file__).parents[1]
GROUPS = {
    "tests": sorted((ROOT / "tests/programs").glob("*.py")),
    "bugs": sorted((ROOT / "benchmarks/accuracy/programs/bugs").glob("*/bug/main.py")),
}
TREES = Trees()


def results(paths):
    tasks = [Task(str(path), SearchSettings(), Shapes.ASSIGNED, Cache(None, "")) for path in paths]
    return on_deep_stack(lambda: [Analyzer(task, Sources(), TREES).run() for task in tasks])


@pytest.mark.parametrize("paths", GROUPS.values(), ids=GROUPS)
def test_results_are_the_same_without_remembering(paths, monkeypatch):
    replays, replay = [], recordings.Recording.replay
    monkeypatch.setattr(
        recordings.Recording, "replay", lambda *args: replays.append(None) or replay(*args)
    )
    monkeypatch.setattr(calls, "LEAST_STEPS", 5)  # so that far more is remembered than is usual
    monkeypatch.setattr(calls, "PATIENCE", 1)
    remembered = results(paths)
    assert len(replays) > 20
    replays.clear()
    monkeypatch.setattr(calls, "LEAST_STEPS", float("inf"))
    plain = results(paths)
    assert not replays
    assert any(result.failures for result in plain)
    for path, one, other in zip(paths, remembered, plain, strict=True):
        assert one == other, path
