"""Crashes and interruptions, staged by a `sitecustomize` that hooks the workers' parser."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from shapecheck.project import pool

BUG = "import torch\nx = torch.zeros(2, 3)\ny = x @ x\n"
HOOK = """\
import os, resource, signal, sys, time

def parse_module(text):
    if "# crash" in text:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.raise_signal(signal.SIGSEGV)
    if "# killed once" in text and not os.path.exists("killed"):
        os.mkdir("killed")
        signal.raise_signal(signal.SIGKILL)
    if "# hang" in text:
        os.symlink(str(os.getpid()), "worker")
        time.sleep(60)
        os.mkdir("finished")
    return None if "# fault" in text else original(text)

if sys.flags.safe_path:
    import libcst
    original, libcst.parse_module = libcst.parse_module, parse_module
"""


@pytest.fixture
def start(project):
    def start(files):
        root = project({**files, "venv/sitecustomize.py": HOOK})
        environment = {**os.environ, "PYTHONPATH": str(root / "venv"), "SHAPECHECK_RAISE": ""}
        command = [sys.executable, "-m", "shapecheck", "--format", "json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        # A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, env=environment, preexec_fn=heed, **pipes)

    return start


def outcome(process):
    output, errors = process.communicate(timeout=60)
    assert errors == b""
    return process.returncode, {each["path"]: each["code"] for each in json.loads(output)}


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_crash_of_the_parser_costs_one_file_and_not_its_importers(start):
    files = {"a.py": "import torch  # crash", "b.py": f"from a import z\nz()\n{BUG}"}
    assert outcome(start(files)) == (1, {"a.py": "SHP003", "b.py": "SHP101"})


def test_a_killed_worker_is_replaced_and_our_own_fault_spares_the_rest(start):
    files = {"a.py": f"{BUG}# killed once", "b.py": "import torch  # fault"}
    assert outcome(start(files)) == (2, {"a.py": "SHP101", "b.py": "SHP004"})


def test_a_file_that_never_ends_spares_the_rest(project, command, monkeypatch):
    root = project({"a.py": "import torch  # hang", "b.py": BUG, "venv/sitecustomize.py": HOOK})
    monkeypatch.setenv("PYTHONPATH", str(root / "venv"))
    monkeypatch.setenv("SHAPECHECK_RAISE", "")
    hangs = property(lambda worker: worker.parsing.endswith("a.py"))
    monkeypatch.setattr(pool.Worker, "is_overdue", hangs)
    pool.stop_idle_workers()
    status, output, _ = command("--format", "json")
    pool.stop_idle_workers()
    found = {each["path"]: each["code"] for each in json.loads(output)}
    assert (status, found) == (2, {"a.py": "SHP004", "b.py": "SHP101"})
    assert "no result after" in output


def test_files_named_like_our_imports_are_not_run(start, tmp_path):
    names = ("pickle.py", "msgspec.py", "argparse.py", "queue.py")
    assert outcome(start(dict.fromkeys(names, "import os\nos.mkdir('ran')"))) == (0, {})
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("status", [130, 141, 143, -signal.SIGKILL])
def test_ending_the_command_leaves_no_traceback_and_no_worker(start, tmp_path, status):
    with start({"a.py": "import torch  # hang"}) as process:
        wait_until((tmp_path / "worker").is_symlink)
        if status == 141:
            process.stdout.close()
        else:
            process.send_signal(status - 128 if status > 0 else -status)
        assert process.stderr.read() == b""  # this ends only when the worker, too, has gone
        assert process.wait() == status
    assert not (tmp_path / "finished").exists()
