"""Commands, from the ways to give them to the findings and the coverage."""

import json
import shutil
from pathlib import Path

import pytest
from config_runs import real, write

from shapecheck import Settings, check_paths
from shapecheck.cli import main
from shapecheck.interpreter import budgets
from shapecheck.project.analyzer import Analyzer
from shapecheck.project.checker import Checker
from shapecheck.project.stack import on_deep_stack
from shapecheck.project.trees import Trees

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAIN = """
import argparse, os, torch
from net import apply

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=3)
    parser.add_argument("--inputs", type=int, default=13)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    extra = args.seed if os.getenv("GROW", "") == "yes" else 0
    x = torch.ones(2, args.inputs + extra)
    torch.nn.functional.mse_loss(apply(x, args.width), torch.ones(2, 1)).backward()

if __name__ == "__main__":
    main()
"""
NET = "import torch\ndef apply(x, width):\n    return torch.nn.Linear(width, 1)(x)\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    scripts = '[project.scripts]\nfit = "train:main"\n'
    write(tmp_path, {"train.py": TRAIN, "net.py": NET, "pyproject.toml": scripts})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def check(*files, commands=(), **settings):
    return Checker(Settings(cache=False, **settings)).check(files, commands=commands)


def notes(finding):
    return {(Path(note.path).name, note.line) for note in finding.notes}


@pytest.mark.parametrize("start", ["python train.py", "fit"])
def test_a_finding_lies_in_any_file_and_quotes_its_command(project, capsys, start):
    assert main(["--no-cache", "--format", "json", "--command", f"{start} --width 5"]) == 1
    [finding] = json.loads(capsys.readouterr().out)
    assert (finding["path"], finding["line"]) == ("net.py", 3)
    assert f"{start} --width 5" in json.dumps(finding)
    assert any(note["line"] == 8 and "--inputs" in note["message"] for note in finding["notes"])


def test_a_command_without_a_script_is_wrong_usage(project, capsys):
    assert main(["--command", "python trian.py"]) == 2
    assert "trian.py does not exist" in capsys.readouterr().err


def test_found_commands_replace_the_bare_run_and_refresh_the_cache(project):
    assert len(check_paths(["train.py"])) == 1
    write(project, {"jobs/a.sh": "w=13\npython train.py --width $w\n"})
    assert check_paths(["train.py"]) == []
    write(project, {"jobs/a.sh": "w=12\npython train.py --width $w\n"})
    [finding] = check_paths(["train.py"])
    assert ("a.sh", 1) in notes(finding)
    assert str(project / "jobs" / "a.sh") in check("train.py").consulted


def test_the_settings_name_commands_or_stop_the_search(project):
    write(project, {"a.sh": "python train.py --width 13", "b.sh": "python train.py --width 12"})

    def ran(**settings):
        report = Checker(Settings(cache=False, **settings)).check(["train.py"])
        return [run.command for run in report.coverage.runs]

    assert ran(find_commands=False) == [None]
    assert sorted(ran(commands=["a*.sh", "fit --seed 1"])) == [
        "fit --seed 1",
        "python train.py --width 13",
    ]


def test_a_wrapper_is_read_only_as_it_is_called(project):
    readme = "```\nbash run.sh --width 13\n```\n"
    write(project, {"run.sh": 'python train.py --seed 1 "$@"', "README.md": readme})
    report = check("train.py")
    assert (report.findings, [run.loss for run in report.coverage.runs]) == ([], ["checked"])


@pytest.mark.parametrize(
    "words", ["--width <n>", "[--width N]", "--seed 1 ...", "$OPTS --seed 2", "--seed 1 $MORE"]
)
def test_a_sketch_is_unchecked_and_no_error(project, words):
    write(project, {"README.md": f"    python train.py {words}\n"})
    report = check("train.py")
    assert (report.findings, [run.loss for run in report.coverage.runs]) == ([], ["unchecked"])


def test_a_refused_command_is_unchecked_with_the_reason(project):
    report = check(commands=["python train.py --depth 2"])
    [run] = report.coverage.runs
    assert (report.findings, run.loss, run.lost[0].cause) == ([], "unchecked", "refused-command")
    assert "--depth 2" in run.lost[0].detail


def test_seeds_are_one_run_unless_they_reach_a_shape(project):
    sweep = "for s in {0..%d}; do GROW=%s python train.py --width 13 --seed $s; done"
    report = check(commands=[sweep % (999, "no")])
    assert [run.loss for run in report.coverage.runs] == ["checked"] * 1000
    assert len(check(commands=[sweep % (5, "yes")]).findings) == 1


def test_commands_beyond_the_budget_are_listed(project):
    count = budgets.STEPS_FOR_COMMANDS_IN_HASTE // budgets.STEPS_PER_COMMAND + 5
    sweep = f"for n in {{1..{count}}}; do python train.py --width $n --inputs $n; done"
    runs = Checker(Settings(cache=False), is_hasty=True).check([], commands=[sweep]).coverage.runs
    assert len(runs) == count
    assert (runs[0].loss, runs[-1].loss, runs[-1].lost[0].cause) == (
        "checked",
        "unchecked",
        "budget",
    )


def test_the_example_job(tmp_path):
    [finding] = check(str(EXAMPLES / "job" / "job.sbatch")).findings
    assert {("forecast.yaml", 2), ("job.sbatch", 5)} <= notes(finding)
    mended = check(str(EXAMPLES / "mended" / "job" / "job.sbatch"))
    assert (mended.findings, [run.loss for run in mended.coverage.runs]) == ([], ["checked"] * 3)

    shutil.copy(EXAMPLES / "job" / "forecast.yaml", tmp_path)
    write(tmp_path, {"main.py": (EXAMPLES / "job" / "train.py").read_text() + "out = 1"})
    assert real(tmp_path, "--config", "forecast.yaml", "--heads", "16") == 1
    with pytest.raises(AssertionError, match="divisible"):
        real(tmp_path, "--config", "forecast.yaml", "--heads", "12")


@pytest.fixture
def no_workers(monkeypatch):
    """Changed budgets do not reach a worker process."""

    def computed(tasks, sources, jobs, progress):
        for task in tasks:
            yield task.path, on_deep_stack(Analyzer(task, sources, Trees()).run)

    monkeypatch.setattr("shapecheck.project.checker._computed", computed)


def test_an_odd_size_among_even_ones_is_tried_first(project, monkeypatch, no_workers):
    monkeypatch.setattr(budgets, "STEPS_FOR_COMMANDS", 0)
    lines = [f"python train.py --width {n} --inputs {n}" for n in range(16, 40, 2)]
    write(project, {"all.sh": "\n".join([*lines, "python train.py --width 31 --inputs 32"])})
    assert [finding.code for finding in check("all.sh").findings] == ["SHP101"]


def test_a_corpus_is_not_read_line_by_line(project, monkeypatch, no_workers):
    monkeypatch.setattr(budgets, "STEPS_FOR_COMMANDS", 20_000)
    script = """import sys, torch
class Corpus:
    def __init__(self):
        self.rows = []
        for line in open("corpus.txt"):
            self.rows.append(torch.tensor([len(word) for word in line.split()]).long())
        self.batch = torch.ones(8, 2)
(Corpus().batch @ torch.ones(int(sys.argv[1]), 3, requires_grad=True)).sum().backward()
"""
    write(project, {"all.sh": "python read.py 2\npython read.py 3\n"})
    write(project, {"read.py": script, "corpus.txt": "a b c d e f g h\n" * 900})
    assert [finding.code for finding in check("read.py").findings] == ["SHP101"]


def test_commands_that_reach_nothing_new_are_left_out(project, monkeypatch, no_workers):
    monkeypatch.setattr(budgets, "STEPS_FOR_FRUITLESS_COMMANDS", 1)
    monkeypatch.setattr(budgets, "STEPS_PER_LISTED_COMMAND", 0)
    script = (
        "import sys, torch, elsewhere\n"
        "layer = torch.nn.Linear(int(sys.argv[1]), 2)\n"
        "x = torch.zeros(int(sys.argv[1])) + 1\n"
        "layer(elsewhere.batch()).sum().backward()\n"
    )
    lines = [f"python blind.py {n}" for n in (4, 6, 8, 10)]
    write(project, {"blind.py": script, "all.sh": "\n".join(lines)})
    causes = [run.lost[0].cause for run in check("all.sh").coverage.runs]
    assert (len(causes), causes.count("budget")) == (4, 2)
