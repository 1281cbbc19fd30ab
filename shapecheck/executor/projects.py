"""Generated projects of several files, whose imports Python runs and the interpreter follows."""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from shapecheck.interpreter.scenarios.entries import evaluate
from shapecheck.project.files import Sources
from shapecheck.project.loader import ProjectLoader
from shapecheck.project.search import Finder, SearchSettings
from shapecheck.project.trees import Trees

NAMES = "ABC"

_SHARED = """
class Options:
    size = 1
opt = Options()
table = {"size": 2}
widths = [3]
registry = {}
def register(key):
    def add(function):
        registry[key] = function
        return function
    return add
class Plugin:
    known = {}
    def __init_subclass__(cls):
        Plugin.known[cls.__name__] = cls
"""
_READS = ("opt.size", "table['size']", "widths[-1]", "len(widths)", "shared.opt.size")
_CHANGES = ("opt.size = {}", "table['size'] = {}", "widths.append({})", "table.update(size={})")
_MEMBERS = (*NAMES, "default()", "late()", "Holder.value")
_HEAD = "import importlib, os, sys, shared\nfrom shared import *\n"
_PRINT = "import json; print(json.dumps(out))\n"


class _Project:
    """Each module binds the same few names, and may import, read and change earlier ones."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.count = 10
        self.files = {"shared.py": _SHARED, "pack/__init__.py": ""}
        self.modules: list[str] = []
        for number in range(self.random.randint(2, 4)):
            name = self.pick(f"mod{number}", f"mod{number}", f"pack.mod{number}")
            self.files[f"{name.replace('.', '/')}.py"] = self.module(name)
            if name.isidentifier() and self.random.random() < 0.3:
                self.files[f"variant/{name}.py"] = self.module(name)
            self.modules.append(name)
        self.files["main.py"] = self.main()

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def number(self) -> int:
        self.count += 1
        return self.count

    def module(self, name: str) -> str:
        lines = [f"{letter} = {self.number()}" for letter in NAMES]
        changes = self.random.random() < 0.5
        lines += (self.statement(changes) for _ in range(self.random.randint(0, 5)))
        key = self.pick(name, name, "any")
        lines += (
            f"def default(value={self.value()}):\n    return value",
            f"def late():\n    return {self.value()}",
            f"class Holder:\n    value = {self.value()}",
            f"@register({key!r})\ndef _made():\n    return {self.number()}",
            f"class Plugin{name[-1]}(Plugin):\n    value = {self.number()}",
            self.pick("", "", "__all__ = ['A']\n__all__ += ['B']"),
            self.statement(changes),
        )
        return _HEAD + "\n".join(lines) + "\n"

    def value(self) -> str:
        return self.pick(str(self.number()), *NAMES, *NAMES, *_READS)

    def statement(self, changes: bool) -> str:
        name, other = self.pick(*NAMES), self.pick(*NAMES)
        options = [f"{name} = {self.value()}", f"{name} += 100"]
        if changes:
            options += [self.pick(*_CHANGES).format(self.value())] * 2
        if self.modules:
            module = self.pick(*self.modules)
            options += (
                f"from {module} import *",
                f"from {module} import {other} as {name}",
                f"import {module}\n{name} = {module}.{other}",
                f"try:\n    from {self.pick(module, 'absent')} import *\n"
                "except ImportError:\n    pass",
                f"if {name} % 2:\n    from {module} import {other}",
            )
            if changes:
                options += (
                    f"import {module}\n{module}.{other} = {self.value()}",
                    f"{name} = getattr(importlib.import_module({module!r}), {other!r})",
                    f"{name} = vars(__import__({module!r}, fromlist=['_']))[{other!r}]",
                    f"globals()[{name!r}] = {self.value()}",
                )
        return self.pick(*options)

    def main(self) -> str:
        folder = "os.path.join(os.path.dirname(__file__), 'variant')"
        lines = [f"{letter} = {self.number()}" for letter in NAMES]
        lines += (self.statement(True) for _ in range(self.random.randint(2, 7)))
        edit = self.pick("", f"sys.path.insert(0, {folder})", f"sys.path.append({folder})")
        lines.insert(self.random.randint(0, len(lines)), edit)
        reads = [*NAMES, *_READS]
        for module in self.random.sample(self.modules, 2):
            lines += (f"import {module}", self.statement(True))
            reads += (f"{module}.{each}" for each in _MEMBERS)
            reads += (
                f"registry.get({self.pick(module, 'any')!r}, int)()",
                f"Plugin.known['Plugin{module[-1]}'].value",
            )
        self.random.shuffle(reads)
        return _HEAD + "\n".join(lines) + f"\nout = [{', '.join(reads)}]\n"


def compare_imports(seed: str) -> tuple[bool, str | None]:
    """Whether most of a project's values were inferred, and the first that is wrong."""
    files = _Project(seed).files
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text + _PRINT * (path == "main.py"), encoding="utf-8")
        command = [sys.executable, "-BES", str(folder / "main.py")]
        real = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        claims = _inferred(str(folder / "main.py"))
    for place, (claim, value) in enumerate(zip(claims, real, strict=False)):
        if type(claim) is int and claim != value:
            listing = "".join(f"\n# {path}\n{text}" for path, text in files.items())
            return True, f"wrong value: out[{place}] is {value}, not {claim}\n{listing}"
    return sum(type(claim) is int for claim in claims) > 0.8 * len(real), None


_TREES = Trees()


def _inferred(path: str) -> list[object]:
    loader = ProjectLoader(Finder(path, SearchSettings(), Sources()), _TREES)
    entry = loader.entry()
    assert entry is not None
    return evaluate(entry, loader, dict, lambda out, _: out if isinstance(out, list) else [])
