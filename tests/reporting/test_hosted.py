from pathlib import Path

from front_ends.commands import BUG

from shapecheck import Settings
from shapecheck.project.checker import Checker
from shapecheck.reporting.hosted import check_file


def test_baseline_applies_to_unsaved_text(tmp_path):
    baseline = Path(__file__).with_name("baseline-version-1.json")
    (tmp_path / "baseline.json").write_bytes(baseline.read_bytes())
    checker = Checker(Settings(root=str(tmp_path), baseline="baseline.json", cache=False))
    path = str(tmp_path / "models" / "merge.py")
    [finding] = check_file(checker, path, {path: BUG + "heads.view(24)\n"}).findings
    assert finding.line == 5


def test_fault_of_our_own_is_a_finding_and_spares_the_host(tmp_path, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("cannot start a worker")

    monkeypatch.setattr(Checker, "check", fail)
    monkeypatch.delenv("SHAPECHECK_RAISE", raising=False)
    [finding] = check_file(Checker(), str(tmp_path / "model.py"), {}).findings
    assert finding.code == "SHP004"
    assert "cannot start a worker" in finding.message
