"""Runs a small project both for real and in the interpreter, and gives each one's `out`."""

import contextlib
import io
import os
import sys
import types
import warnings

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.values import DictValue, ListValue, payload_of
from shapecheck.interpreter.values.sources import Options
from shapecheck.project.files import Sources
from shapecheck.project.loader import ProjectLoader
from shapecheck.project.search import Finder, SearchSettings
from shapecheck.project.trees import Trees
from shapecheck.readers.command import Command, Word

TREES = Trees()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def interpreted(folder, *arguments):
    """The stage, once `main.py` has run."""
    finder = Finder(str(folder / "main.py"), SearchSettings(root=str(folder)), Sources())
    loader = ProjectLoader(finder, TREES)
    command = Command("python main.py", str(folder), tuple(map(Word, arguments)))
    stage = Stage(loader.entry(), loader, Options(), command, frozenset())
    stage.run_top_level()
    return stage


def inferred(folder, *arguments):
    stage = interpreted(folder, *arguments)

    def plain(value):
        value = payload_of(settle(stage.run, value))
        if type(value) is DictValue:
            return {key: plain(item) for key, item in value.cells.items()}
        if type(value) is ListValue:
            return list(map(plain, value.items))
        return tuple(map(plain, value)) if type(value) is tuple else value

    return plain(stage.module.cells.get("out"))


def real(folder, *arguments):
    module = types.ModuleType("__main__")
    module.__file__ = path = str(folder / "main.py")
    saved = sys.argv, sys.modules["__main__"], sys.path[:], sys.dont_write_bytecode
    before, environment = set(sys.modules), dict(os.environ)
    sys.argv, sys.modules["__main__"], sys.dont_write_bytecode = [path, *arguments], module, True
    sys.path.insert(0, str(folder))
    try:
        with (
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            exec(compile((folder / "main.py").read_text("utf-8"), path, "exec"), vars(module))
    finally:
        sys.argv, sys.modules["__main__"], sys.path[:], sys.dont_write_bytecode = saved
        for name in set(sys.modules) - before:
            if (getattr(sys.modules[name], "__file__", None) or "").startswith(str(folder)):
                del sys.modules[name]
        os.environ.clear()
        os.environ.update(environment)
    return _plain(module.out)


def _plain(value):
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in dict.items(value)}
    if isinstance(value, list):
        return list(map(_plain, value))
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def assert_agree(folder, files, *arguments):
    """By `repr`, so that types and the order of keys count too."""
    write(folder, files)
    found, expected = repr(inferred(folder, *arguments)), repr(real(folder, *arguments))
    assert found == expected, f"\n{found}\n{expected}"
