"""A worker process. It answers tasks from its parent's pipe, and ends when that closes.

Besides each result it sends the path of a file before parsing it and "" afterwards, so that the
parent knows which file to blame if the parser takes the process down.
"""

from __future__ import annotations

import gc
import os
import pickle
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from shapecheck.project.analyzer import Analyzer
from shapecheck.project.files import Sources
from shapecheck.project.results import Result, Run, Task, internal_problem
from shapecheck.project.stack import start_on_deep_stack
from shapecheck.project.trees import Trees

# The young generations are collected after each file, so the kept trees are hardly ever walked.
_COLLECTOR_THRESHOLDS = (1_000_000, 1_000, 1_000_000)


class _Server:
    def __init__(self) -> None:
        self.requests: SimpleQueue[tuple[Run, Task]] = SimpleQueue()
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # so that no stray print can garble the replies
        self.trees = Trees(self.announced)

    def serve(self) -> None:
        number, sources = -1, Sources()
        try:
            while True:
                run, task = self.requests.get()
                if run.number != number:
                    number, sources = run.number, Sources(run.overlay)
                self.trees.cache, self.trees.crashing = run.trees, task.crashing
                self.send(self.answer(task, sources))
                self.trees.release_entry()
                gc.collect(1)
        finally:
            os._exit(1)

    def answer(self, task: Task, sources: Sources) -> Result:
        try:
            return Analyzer(task, sources, self.trees).run()
        except Exception as error:
            if os.environ.get("SHAPECHECK_RAISE"):
                traceback.print_exc()
            return Result([internal_problem(f"{type(error).__name__}: {error}")])

    @contextmanager
    def announced(self, path: str) -> Iterator[None]:
        self.send(path)
        try:
            yield
        finally:
            self.send("")

    def send(self, message: str | Result) -> None:
        self.replies.write(pickle.dumps(message))
        self.replies.flush()


def main() -> None:
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    server = _Server()
    # On Windows, a library that looks at standard input as it loads waits for any read of it.
    requests = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    start_on_deep_stack(server.serve)
    try:
        with os.fdopen(requests, "rb") as pipe:
            while True:
                server.requests.put(pickle.load(pipe))
    finally:
        os._exit(0)
