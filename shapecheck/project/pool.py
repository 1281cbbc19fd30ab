"""Runs tasks in worker processes, so that a crash costs one file and never the caller's process.

Workers are plain subprocesses: flake8's own workers may not use `multiprocessing`, and a host with
threads cannot fork safely. Idle ones are kept, with their trees, for the next check.
"""

from __future__ import annotations

import atexit
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from msgspec.structs import replace

from shapecheck.project.results import Result, Run, Task, internal_problem

_STARTUP = (
    "import gc, sys; gc.disable(); sys.path.append(sys.argv[1]); "
    "from shapecheck.project.worker import main; gc.enable(); main()"
)
_MOST_DEATHS = 6
_SECONDS_BETWEEN_TICKS = 0.2
# Budgets count steps. This only ends a fault of ours that would hold up the other files.
SECONDS_PER_FILE = 120


class Worker:
    def __init__(self) -> None:
        # -P keeps the working directory, and with it the user's code, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _STARTUP, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": "0"},
            # Ctrl-C is for the parent to handle. Each system heeds one of these two.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.parsing = ""
        self.deadline = math.inf

    def ask(self, run: Run, task: Task) -> Result | None:
        """The task's result, or None if the process died."""
        assert self.process.stdin and self.process.stdout
        self.deadline = time.monotonic() + SECONDS_PER_FILE
        try:
            self.process.stdin.write(pickle.dumps((run, task)))
            self.process.stdin.flush()
            while not isinstance(reply := pickle.load(self.process.stdout), Result):
                self.parsing = reply
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None
        self.deadline = math.inf
        return reply

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self.deadline

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


_idle: dict[int, list[Worker]] = {}  # by owner, since a forked child must not use its parent's


def _idle_workers() -> list[Worker]:
    return _idle.setdefault(os.getpid(), [])


@atexit.register
def stop_idle_workers() -> None:
    workers = _idle_workers()
    while workers:
        workers.pop().stop()


class _Lane(threading.Thread):
    """Feeds one worker from the shared queue, and replaces the worker when it dies."""

    def __init__(
        self, run: Run, tasks: deque[Task], finished: SimpleQueue[tuple[Task, Result]]
    ) -> None:
        super().__init__(daemon=True)
        self.shared, self.tasks, self.finished = run, tasks, finished
        self.worker: Worker | None = None
        self.cancelled = False
        self.lock = threading.Lock()

    def run(self) -> None:
        with suppress(IndexError):
            while True:
                task = self.tasks.popleft()
                try:
                    result = self.attempt(task)
                except Exception as error:
                    result = Result([internal_problem(f"cannot use a worker process: {error}")])
                self.finished.put((task, result))

    def attempt(self, task: Task) -> Result:
        """One death may be bad luck. A second at the same point is the file's doing."""
        deaths: list[str] = []
        status = 0
        while deaths.count("") < 2 and len(deaths) < _MOST_DEATHS and (worker := self.hire()):
            if (result := worker.ask(self.shared, task)) is not None:
                return result
            worker.stop()
            self.worker, status = None, worker.process.returncode
            if worker.is_overdue:
                return Result([internal_problem(f"no result after {SECONDS_PER_FILE} seconds")])
            if worker.parsing and worker.parsing in deaths:
                task = replace(task, crashing=task.crashing | {worker.parsing})
            deaths.append(worker.parsing)
        shown = hex(status) if status > 255 else status  # Windows names its crashes in hex
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {shown}"
        return Result([internal_problem(f"the worker process {how}")])

    def hire(self) -> Worker | None:
        with self.lock:
            if self.cancelled:
                return None
            if self.worker is None:
                try:
                    self.worker = _idle_workers().pop()
                except IndexError:
                    self.worker = Worker()
            return self.worker

    def end_if_overdue(self) -> None:
        if (worker := self.worker) and worker.is_overdue:
            worker.process.kill()

    def cancel(self) -> None:
        with self.lock:
            self.cancelled = True
            if worker := self.worker:
                worker.process.kill()


def run_tasks(
    run: Run, tasks: Sequence[Task], jobs: int, tick: Callable[[], None]
) -> Generator[tuple[Task, Result], None, None]:
    """Results as they come. Closing the generator, or an error in `tick`, ends the workers."""
    waiting = deque(tasks)
    finished: SimpleQueue[tuple[Task, Result]] = SimpleQueue()
    lanes = [_Lane(run, waiting, finished) for _ in range(min(jobs, len(tasks)))]
    try:
        for lane in lanes:
            lane.start()
        for _ in tasks:
            outcome = None
            while outcome is None:
                tick()
                for lane in lanes:
                    lane.end_if_overdue()
                with suppress(Empty):
                    outcome = finished.get(timeout=_SECONDS_BETWEEN_TICKS)
            yield outcome
    except BaseException:
        waiting.clear()
        for lane in lanes:
            lane.cancel()
        for worker in filter(None, [lane.worker for lane in lanes]):
            worker.stop()
        raise
    _idle_workers().extend(lane.worker for lane in lanes if lane.worker)
