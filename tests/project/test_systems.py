"""Windows and macOS, as far as a mock on any system can show."""

import errno
import io
import ntpath
import os
import select
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from shapecheck.command import pipes
from shapecheck.project import discovery, files, patterns, pool, stack
from shapecheck.reporting import terminal

WINDOWS = SimpleNamespace(platform="win32")


@pytest.mark.parametrize("limit", [0x10000000, 20 * 2**20])  # the first is from thread_nt.h
def test_the_stack_is_as_large_as_the_system_allows(monkeypatch, limit):
    real, granted = threading.stack_size, []

    def stack_size(size=0):
        if size >= limit or size % 2**14:  # macOS wants whole pages
            raise ValueError("size not valid")
        granted.append(size)
        return real(size)

    monkeypatch.setattr(threading, "stack_size", stack_size)
    assert stack.on_deep_stack(lambda: 7) == 7
    assert limit / 2 <= max(granted) and granted[-1] == 0


def test_workers_are_kept_from_ctrl_c_on_windows(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: options)
    assert pool.Worker().process["creationflags"] == 0x200


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")
def test_a_worker_does_not_wait_on_standard_input(project, command):
    project({"a.py": "import torch"})
    command("--no-cache")
    worker = pool._idle_workers()[-1]
    assert Path(f"/proc/{worker.process.pid}/fd/0").resolve() == Path(os.devnull)


def test_a_closed_pipe_on_windows_ends_the_command_quietly(project, command, monkeypatch):
    class Closed(io.FileIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    project({"a.py": "def ("})
    monkeypatch.setattr(pipes, "sys", WINDOWS)
    monkeypatch.delattr(select, "poll", raising=False)
    with Closed(os.devnull, "w") as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        assert command() == (141, "", "")
    assert not pipes.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.py"))


def test_patterns_and_drives_on_windows(monkeypatch):
    for module in (patterns, files):
        monkeypatch.setattr(module, "os", SimpleNamespace(path=ntpath, sep="\\"))
    assert files.absolute("c:/work/a.py") == r"C:\work\a.py"
    for pattern in ("old/gen", r"old\gen", r"C:\work\old\gen", "OLD", "old/*.py"):
        assert patterns.covers((pattern,), r"C:\work", r"C:\work\old\gen\a.py")
        assert not patterns.covers((pattern,), r"C:\work", r"C:\work\new\gen\a.py")


@pytest.mark.parametrize(("tag", "is_walked"), [(0, True), (0x9000001A, True), (0xA0000003, False)])
def test_junctions_are_not_walked_and_cloud_folders_are(monkeypatch, tag, is_walked):
    monkeypatch.setattr(discovery, "sys", WINDOWS)
    status = SimpleNamespace(st_reparse_tag=tag)
    entry = SimpleNamespace(is_dir=lambda **_: True, stat=lambda **_: status)
    assert discovery.is_real_folder(entry) == is_walked


def test_the_old_windows_console_gets_no_colour(monkeypatch):
    console = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr(terminal, "sys", WINDOWS)
    monkeypatch.setattr(terminal, "os", SimpleNamespace(environ={}))
    assert not terminal.wants_color(console)
    terminal.os.environ["WT_SESSION"] = "1"
    assert terminal.wants_color(console)
