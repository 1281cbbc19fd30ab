"""Holds a program's comments against the checker, and against a real run under torch.

A program is a file, or a folder with a `main.py`. Its comments say what to expect:

    # error: SHP202          reported on this line, which raises
    # warning: SHP202        reported on this line, which raises too, unless the bug is a silent one
    # shape: (B, T, 8)       of the name assigned here; `?` is an unknown size, `...` unknown axes
    # shape: (2, 3) | (4,)   several results; `contiguous`, `strided` or a dtype may follow each
    # run: f(torch.ones(3))  a caller that the checker does not see
    # select: SHP905         a code that is off by default
    # never runs             on a `def` line

Any other finding or exception fails. The real run takes the top level, then each public function
without parameters, then each `run`; every function must be reached. `from unseen import hide`
gives an identity function that the checker cannot follow.
"""

import ast
import inspect
import re
import sys
import traceback
import types
import warnings
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import torch

from shapecheck import Settings
from shapecheck.project.checker import Checker, Shapes

COMMENT = re.compile(r"# (error|warning|shape|run|select): (.+)$")
SILENT = ("SHP9", "SHP703")


class Program:
    def __init__(self, path):
        path = Path(path).resolve()
        self.main = path / "main.py" if path.is_dir() else path
        self.files = sorted(path.rglob("*.py")) if path.is_dir() else [path]
        self.comments = defaultdict(dict)
        self.assignments = {}
        self.functions = set()
        for file in self.files:
            self._read(file)

    def _read(self, file):
        source = file.read_text(encoding="utf-8")
        lines = source.splitlines()
        for number, line in enumerate(lines, 1):
            if match := COMMENT.search(line):
                self.comments[match[1]][str(file), number] = match[2].strip()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                target = target.elts[0] if isinstance(target, ast.Tuple) else target
                if isinstance(target, ast.Name):
                    self.assignments[str(file), node.lineno] = target.id, node.end_lineno
            elif isinstance(node, ast.FunctionDef) and "# never runs" not in lines[node.lineno - 1]:
                self.functions.add((str(file), min(n.lineno for n in [node, *node.decorator_list])))

    def check(self):
        settings = Settings(cache=False, extend_select=tuple(self.comments["select"].values()))
        return Checker(settings).check(list(map(str, self.files)), shapes=Shapes.ASSIGNED)

    def inferred(self, report):
        return {
            (named.path, named.line): named.shapes
            for named in report.shapes
            if self.assignments.get((named.path, named.line), [None])[0] == named.name
        }


class Execution:
    """What happened when a program really ran."""

    def __init__(self, program):
        self.program = program
        self.paths = set(map(str, program.files))
        self.reached = set()
        self.entered = set()
        self.tensors = defaultdict(list)
        self.exceptions = []
        module = types.ModuleType("__main__")
        module.__file__ = str(program.main)
        with _surroundings(program, module):
            self._execute(program.main.read_text(encoding="utf-8"), str(program.main), module)
            cases = [f"{name}()" for name in vars(module) if _is_case(module, name)]
            for call in [*cases, *program.comments["run"].values()]:
                self._execute(call, "<run>", module)

    def _execute(self, source, path, module):
        previous = sys.gettrace()
        torch.manual_seed(0)
        sys.settrace(self._on_call)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except Exception as error:
            frames = traceback.walk_tb(error.__traceback__)
            self.exceptions.append((error, [(f.f_code.co_filename, line) for f, line in frames]))
        finally:
            sys.settrace(previous)

    def _on_call(self, frame, event, argument):
        path = frame.f_code.co_filename
        if path not in self.paths:
            return None
        self.entered.add((path, frame.f_code.co_firstlineno))
        pending = None

        def on_event(frame, event, argument):
            nonlocal pending
            if event == "exception":
                pending = None
            if pending:
                name, last = self.program.assignments[pending]
                if event == "return" or not pending[1] <= frame.f_lineno <= last:
                    self._observe(pending, frame.f_locals.get(name))
                    pending = None
            if event == "line":
                place = path, frame.f_lineno
                self.reached.add(place)
                pending = place if place in self.program.assignments else pending
            return on_event

        is_inner = frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"
        return None if is_inner else on_event

    def _observe(self, place, value):
        if isinstance(value, torch.Tensor) and not torch.nn.parameter.is_lazy(value):
            dtype = str(value.dtype).removeprefix("torch.")
            layout = "contiguous" if value.is_contiguous() else "strided"
            self.tensors[place].append((tuple(value.shape), {dtype, layout}))


def problems(path):
    """Each way in which the checker or torch departs from the program's comments."""
    program = Program(path)
    found = [*_of_checker(program), *_of_torch(program, Execution(program))]
    return [f"{Path(file).name}:{line}: {text}" for (file, line), text in sorted(found)]


def _of_checker(program):
    report = program.check()
    expected = [
        (place, severity, code)
        for severity in ("error", "warning")
        for place, codes in program.comments[severity].items()
        for code in codes.split()
    ]
    for finding in report.findings:
        key = ((finding.path, finding.line), finding.severity, finding.code)
        if key in expected:
            expected.remove(key)
        else:
            yield key[0], f"unexpected {finding.severity} {finding.code}: {finding.message}"
    for place, severity, code in expected:
        yield place, f"{severity} {code} is not reported"
    inferred = program.inferred(report)
    for place, text in program.comments["shape"].items():
        wanted, seen = _shapes(text), [described(info) for info in inferred.get(place, ())]
        if {sizes for sizes, _ in wanted} != {sizes for sizes, _ in seen} or not all(
            any(sizes == other and words <= known for other, known in seen)
            for sizes, words in wanted
        ):
            yield place, f"inferred {seen}, not {text}"


def _of_torch(program, execution):
    errors, warned = program.comments["error"], program.comments["warning"]
    allowed = {*errors, *(place for place, code in warned.items() if not code.startswith(SILENT))}
    raised = {place for _, places in execution.exceptions for place in places}
    for error, places in execution.exceptions:
        if allowed.isdisjoint(places):
            own = [place for place in places if place[0] in execution.paths]
            yield (own or places)[-1], f"raises {error!r}"
    for place in allowed - raised:
        yield place, "does not raise"
    for place in (warned.keys() - execution.reached) | (program.functions - execution.entered):
        yield place, "never runs"
    for place, text in program.comments["shape"].items():
        if not execution.tensors[place]:
            yield place, "never assigns a tensor"
        for real in execution.tensors[place]:
            if not any(fits(claim, real) for claim in _shapes(text)):
                yield place, f"is really {real}"


def described(info):
    """An inferred tensor in the words of a comment: its sizes, and its dtype and layout."""
    sizes = ("...", *info.tail) if info.shape is None else info.shape
    layout = {True: "contiguous", False: "strided"}.get(info.contiguous)
    return tuple("?" if s is None else str(s) for s in sizes), {info.dtype, layout} - {None}


def fits(claim, real):
    (sizes, words), (shape, truths) = claim, real
    if sizes[:1] == ("...",):
        sizes = sizes[1:]
        shape = shape[max(len(shape) - len(sizes), 0) :]
    return (
        words <= truths
        and len(sizes) == len(shape)
        and all(int(s) == n for s, n in zip(sizes, shape, strict=True) if s.isdigit())
    )


def _shapes(text):
    parts = (re.fullmatch(r"\((.*)\)(.*)", part.strip()).groups() for part in text.split("|"))
    return [
        (tuple(size.strip() for size in sizes.split(",") if size.strip()), set(words.split()))
        for sizes, words in parts
    ]


def _is_case(module, name):
    value = vars(module)[name]
    return (
        inspect.isfunction(value)
        and value.__module__ == "__main__"
        and not name.startswith("_")
        and not inspect.signature(value).parameters
    )


@contextmanager
def _surroundings(program, module):
    """Those of `python main.py`, undone afterwards."""
    unseen = types.ModuleType("unseen")
    unseen.hide = lambda value: value
    folder = str(program.main.parent)
    saved = sys.modules["__main__"], sys.argv, sys.path[:], sys.dont_write_bytecode
    before = set(sys.modules)
    sys.modules.update(__main__=module, unseen=unseen)
    sys.argv, sys.dont_write_bytecode = [str(program.main)], True
    sys.path.insert(0, folder)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        own = {path.stem for path in program.main.parent.iterdir()} | {"unseen"}
        for name in set(sys.modules) - before:
            if name.partition(".")[0] in own:
                del sys.modules[name]
        sys.modules["__main__"], sys.argv, sys.path[:], sys.dont_write_bytecode = saved
        torch.set_default_dtype(torch.float32)
