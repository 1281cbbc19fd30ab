"""shapecheck's speed and memory beside flake8, Pyrefly and a bare LibCST parse.

    python benchmarks/speed.py [--only PART...] [--repeat N] [--clones DIR] [--peers DIR]

It needs flake8, pyrefly and torch, and fetches the pinned libraries with pip; they are read, never
run. The parts on training projects need `--clones`, as `accuracy/repositories.py` does. Each figure
is the median of its repeats, and each target is a ratio within this run, of CPU time unless it
is about jobs. The exit status is 1 if a target is missed.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from server import model_of

sys.path.append(str(Path(__file__).with_name("accuracy")))
import repositories

PINS = {"timm": "1.0.32", "transformers": "5.27.1"}
EDITED_MODEL = "timm/models/resnet.py"
WORKING = Path(__file__).parent / "accuracy/repositories/working.json"
TRAINING_PROJECT = "eriklindernoren/PyTorch-GAN"
TRAINING_SCRIPT = "implementations/gan/gan.py"
SCRIPTS_IN_SMALL_PROJECT = 20
MOST_MEGABYTES = 500
SCRIPTS = Path(sysconfig.get_path("scripts"))
DOWNLOADS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "shapecheck-benchmarks")
BARE_PARSE = """\
import gc, pathlib, sys
gc.disable()
import libcst
for file in pathlib.Path(sys.argv[1]).rglob("*.py"):
    libcst.parse_module(file.read_bytes())
"""
SCRIPT_ENDING = """
model = nn.Sequential(nn.Conv2d(1, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 26 * 26, 10))
loss = F.cross_entropy(model(torch.randn(4, 1, 28, 28)), torch.zeros(4, dtype=torch.long))
"""


@dataclass(frozen=True)
class Cost:
    clock: float
    cpu: float  # of the process and its workers
    megabytes: float  # of the largest of them
    output: bytes


@dataclass(frozen=True)
class Job:
    label: str
    command: Sequence[str | Path]
    prepare: Callable[[Path], object] = lambda folder: None

    def run(self, folder: Path) -> Cost:
        self.prepare(folder)
        return run(self.command, folder)


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(each.clock for each in costs),
        statistics.median(each.cpu for each in costs),
        max(each.megabytes for each in costs),
        costs[-1].output,
    )


def download(name: str) -> Path:
    folder = DOWNLOADS / f"{name}-{PINS[name]}"
    if not folder.exists():
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=DOWNLOADS) as scratch:
            pip = [
                sys.executable,
                "-m",
                "pip",
                "download",
                "-q",
                "--no-deps",
                "--only-binary=:all:",
            ]
            subprocess.run([*pip, "-d", scratch, f"{name}=={PINS[name]}"], check=True)
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                wheel.extractall(scratch, [n for n in wheel.namelist() if n.endswith(".py")])
            Path(scratch, name).rename(folder)
    return folder


def run(command: Sequence[str | Path], folder: Path) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        clock = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        complaint = errors.read().decode(errors="replace")
        if process.returncode not in (0, 1) or "Traceback" in complaint:
            raise SystemExit(f"{command[0]} failed with {process.returncode}:\n{complaint[-2000:]}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(clock, usage.ru_utime + usage.ru_stime, megabytes, output.read())


def lines_in(folder: Path) -> int:
    return sum(file.read_bytes().count(b"\n") for file in folder.rglob("*.py"))


class Benchmark:
    def __init__(self, scratch: Path, repeat: int, clones: Path | None, peers: Path) -> None:
        self.scratch = scratch
        self.clones = clones
        self.peers = peers
        self.megabytes = 0.0  # of our largest process
        self.repeat = repeat
        self.missed = 0

    def project(self, name: str) -> Path:
        root = self.scratch / name
        if not root.exists():
            shutil.copytree(download(name), root / name)
            print(f"{name} {PINS[name]}: {lines_in(root):,} lines")
        return root

    def measure(self, folder: Path, *jobs: Job, repeat: int | None = None) -> list[Cost]:
        """The jobs take turns, so that a machine whose speed drifts treats them alike."""
        rounds = [[job.run(folder) for job in jobs] for _ in range(repeat or self.repeat)]
        costs = [typical(repeats) for repeats in zip(*rounds, strict=True)]
        for job, cost in zip(jobs, costs, strict=True):
            if job.command[0] == SCRIPTS / "shapecheck":
                self.megabytes = max(self.megabytes, cost.megabytes)
            times = f"{cost.clock:7.2f} s{cost.cpu:8.2f} s CPU"
            print(f"  {job.label:<44}{times}{cost.megabytes:7.0f} MB")
        return costs

    def target(self, label: str, ratio: float, most: float = 0.0, least: float = 0.0) -> None:
        is_met = ratio <= most if most else ratio >= least
        self.missed += not is_met
        bound = f"at most {most}" if most else f"at least {least}"
        print(f"{'met   ' if is_met else 'MISSED'} {label}: {ratio:.3f} ({bound})")

    def same_findings(self, label: str, cost: Cost, expected: Cost) -> None:
        is_met = cost.output == expected.output
        self.missed += not is_met
        print(f"{'met   ' if is_met else 'MISSED'} the same findings {label}")

    def exported(self, project: dict) -> Path:
        if self.clones is None:
            raise SystemExit("the parts on training projects need --clones")
        root = self.scratch / project["repository"].replace("/", "+")
        if not root.exists():
            clone = repositories.clone_of(project["repository"], self.clones)
            repositories.export(clone, project["commit"], "", root)
        return root

    def training_project(self) -> Path:
        projects = json.loads(WORKING.read_text())
        return self.exported(next(p for p in projects if p["repository"] == TRAINING_PROJECT))

    def part_applications(self) -> None:
        ours = theirs = 0.0
        for project in json.loads(WORKING.read_text()):
            print(project["repository"])
            one, flake8 = self.measure(
                self.exported(project),
                Job("shapecheck, no cache, one job", shapecheck("--jobs", "1", "--no-cache")),
                Job("flake8's own checks, one job", repositories.flake8_alone(".")),
            )
            ours, theirs = ours + one.cpu, theirs + flake8.cpu
        self.target("training projects over flake8", ours / theirs, most=3)

    def part_training_script(self) -> None:
        script, bare = self.measure(
            self.training_project(),
            Job(TRAINING_SCRIPT, shapecheck("--jobs", "1", "--no-cache", TRAINING_SCRIPT)),
            Job("import torch", [sys.executable, "-c", "import torch"]),
            repeat=3 * self.repeat,
        )
        self.target("a training script over importing torch", script.cpu / bare.cpu, most=0.5)

    def part_many_scripts(self) -> None:
        """Each script differs from the others, and the README has a command for it."""
        text, each = (self.training_project() / TRAINING_SCRIPT).read_text(), []
        for scripts in (SCRIPTS_IN_SMALL_PROJECT, 10 * SCRIPTS_IN_SMALL_PROJECT):
            root = self.scratch / f"scripts-{scripts}"
            (root / ".git").mkdir(parents=True)
            for number in range(scripts):
                (root / f"train_{number}.py").write_text(text.replace("512", str(300 + number)))
            commands = "".join(f"python train_{n}.py --latent_dim 64\n" for n in range(scripts))
            (root / "README.md").write_text(f"```sh\n{commands}```\n")
            (cost,) = self.measure(root, cold(f"{scripts} scripts", "--jobs", "1"))
            each.append(cost.cpu / scripts)
        self.target("a script among ten times as many", each[1] / each[0], most=1.2)

    def part_cold(self) -> None:
        one, flake8, two, parse = self.measure(
            self.project("timm"),
            cold("one job", "--jobs", "1"),
            Job("flake8's own checks, one job", repositories.flake8_alone("timm")),
            cold("two jobs", "--jobs", "2"),
            Job("bare LibCST parse", [sys.executable, "-c", BARE_PARSE, "timm"]),
        )
        print(f"       CPU time over a bare parse's: {one.cpu / parse.cpu:.2f}")
        self.target("CPU time over flake8's", one.cpu / flake8.cpu, most=0.8)
        self.target("speed of two jobs over one", one.clock / two.clock, least=1.6)
        self.same_findings("with two jobs", two, one)

    def part_warm(self) -> None:
        root = self.project("timm")
        first = cold("one job", "--jobs", "1").run(root)
        (root / "pyrefly.toml").write_text(f"python-interpreter-path = {sys.executable!r}\n")
        model, edits = root / EDITED_MODEL, count()
        original = model.read_bytes()
        pyrefly, warm, edited = self.measure(
            root,
            Job("Pyrefly, one thread", [self.peers / "pyrefly", "check", "-j1"]),
            Job("shapecheck, nothing changed", shapecheck("--jobs", "1")),
            Job(
                f"shapecheck, {model.name} edited",
                shapecheck("--jobs", "1"),
                lambda _: model.write_bytes(original + b"EDIT = %d\n" % next(edits)),
            ),
        )
        model.write_bytes(original)
        self.target("nothing changed, over Pyrefly", warm.cpu / pyrefly.cpu, most=0.05)
        self.target("one file edited, over Pyrefly", edited.cpu / pyrefly.cpu, most=0.12)
        self.same_findings("from the cache", warm, first)
        self.same_findings("after an edit is undone", run(shapecheck(), root), first)
        moved = Path(shutil.copytree(root, self.scratch / "moved"))
        (cost,) = self.measure(moved, Job("shapecheck, moved", shapecheck("--jobs", "1")), repeat=1)
        self.target("a checkout at another path, over a cold run", cost.cpu / first.cpu, most=0.2)
        self.same_findings("at another path", cost, first)

    def part_script(self) -> None:
        root = self.scratch / "script"
        root.mkdir()
        (root / "train.py").write_text(model_of(300) + SCRIPT_ENDING)
        print(f"a script: {lines_in(root)} lines")
        importing = Job("import libcst", [sys.executable, "-c", "import libcst"])
        script, bare = self.measure(root, cold("whole process"), importing, repeat=5 * self.repeat)
        self.target("a script over importing LibCST", script.cpu / bare.cpu, most=3)

    def part_scale(self) -> None:
        small, large = self.project("timm"), self.project("transformers")
        before, cost, after = (
            self.measure(root, cold(root.name, "--jobs", "1"), repeat=1)[0]
            for root in (small, large, small)
        )
        per_line = (before.cpu + after.cpu) / 2 / lines_in(small)
        ratio = cost.cpu / lines_in(large) / per_line
        self.target("CPU time for a line, over timm's", ratio, most=1.5)

    def part_server(self) -> None:
        subprocess.run([sys.executable, Path(__file__).with_name("server.py")], check=True)


def shapecheck(*flags: str) -> list[str | Path]:
    return [SCRIPTS / "shapecheck", "--format", "concise", *flags]


def cold(label: str, *flags: str) -> Job:
    def clear(folder: Path) -> None:
        shutil.rmtree(folder / ".shapecheck_cache", ignore_errors=True)

    return Job(f"shapecheck, cold, {label}", shapecheck(*flags), clear)


def main() -> int:
    parts = [name.removeprefix("part_") for name in vars(Benchmark) if name.startswith("part_")]
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, metavar="PART")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--clones", type=Path, help="holds a folder OWNER+NAME for each project")
    parser.add_argument("--peers", type=Path, default=SCRIPTS, help="the folder that has pyrefly")
    parser.epilog = f"The parts are {', '.join(parts)}."
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    # pip does this for the peers, but not for an editable install.
    compileall.compile_dir(Path(find_spec("shapecheck").origin).parent, quiet=1)
    subprocess.run([sys.executable, "-m", "shapecheck.project.lowered_prelude"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(
            Path(scratch).resolve(), arguments.repeat, arguments.clones, arguments.peers
        )
        for part in arguments.only:
            getattr(benchmark, f"part_{part}")()
    benchmark.target("megabytes in the largest process", benchmark.megabytes, most=MOST_MEGABYTES)
    return int(benchmark.missed > 0)


if __name__ == "__main__":
    sys.exit(main())
