"""Random programs with a view that fails, fixed by the command and then run under torch.

Each is compared with its twin, in which the same tensor is contiguous and so the view works.
"""

import contextlib
import io
import json
import random
import re
import runpy
import subprocess
import sys
import textwrap
from collections import Counter
from dataclasses import dataclass

import torch

HEAD = """\
import torch
import torch.nn.functional as F
from torch import nn
seen, kept = [], []
act, fc = nn.ReLU(inplace=True), nn.Identity()
dense = nn.Linear(1, 1)
def bump(t):
    t.add_(1)
    return 0
def same(t):
    return t
class Box:
    pass
box = Box()
"""
SOURCES = [
    "torch.arange(-9.0, 15.0).reshape(2, 3, 4)",
    "(torch.arange(24.0).reshape(2, 3, 4) - 9)",
    "torch.arange(-9.0, 15.0).reshape(2, 3, 4).clone()",
]
# A reordering, the one that undoes it, and shapes that are then no view.
TURNS = [
    (".transpose(0, 1)", ".transpose(0, 1)", ["-1", "6, 4", "(3, 8)"]),
    (".permute(2, 0, 1)", ".permute(1, 2, 0)", ["24", "8, 3", "-1, 3"]),
    (".mT", ".mT", ["2, 12", "-1", "8, 3"]),
]
ALIASES = """
    T | T[0] | T[1:] | T.detach() | T.data | T.unsqueeze(0) | T.float() | +T | T.to('cpu') | same(T)
    T.transpose(0, -1) | torch.squeeze(T) | T.chunk(2)[0] | [T][0] | ([T] + [])[0] | fc(T)
    F.dropout(T, 0.0) | torch.einsum('...->...', T) | torch.as_tensor(T) | (T if seen == [] else T)
    torch.from_numpy(T.numpy()) | (T.chunk(2) * 2)[0] | T.expand_as(T) | (lambda: T)()
"""
COPIES = """
    T.clone() | T * 2 | -T | T.sum(0) | torch.cat([T, T]) | F.relu(T) | T.abs() | T + T
    torch.stack((T, T)) | T.clamp(min=0) | dense(T.unsqueeze(-1)).detach()
"""
WRITES = """
    T.add_(1) | T[0] = 50 | T += 1 | T[0] *= 3 | bump(T) | N = bump(T) | N = act(T) | T.data.zero_()
    N = F.relu(T, True) | N = F.relu(T, inplace=True) | torch.neg(T.clone(), out=T)
    N = torch.abs(T.clone(), out=T) | T.numpy().fill(7) | nn.init.ones_(T) | torch.relu_(T)
    N = [row.add_(1) for row in T] | N = T.sum() + bump(T) | nn.Parameter(T).data.add_(1)
    N = f'{bump(T)}' | T[0], N = 50, 0 | N = T.__iadd__(1)
"""
READS = """
    seen.append(T.sum()) | seen.append(T.clone()) | print(T.tolist()) | N = T.shape | N = T.size(0)
    N = T.max().item() | print(f'{T.sum()}') | N = bump(box.other) + T.sum()
"""
ESCAPES = "kept.append(T) | box.other = T | N = [T] | N = {'a': T} | kept[:] += [T]"
DISTANT_WRITES = "box.other.add_(1) | [t.add_(1) for t in kept] | bump(box.other)"
WRAPPERS = [
    "if len(kept) < 9:",
    "if len(kept) > 9:",
    "for _ in range(2):",
    "with torch.no_grad():",
]


@dataclass
class Program:
    main: str
    library: str = ""


class Writer:
    """`{twin}` marks where the twin lays the tensor out differently."""

    def __init__(self, seed, library):
        self.random = random.Random(seed)
        self.library = library
        self.tensors = []
        self.count = 0
        self.is_calm = self.random.random() < 0.4  # few writes, so that many fixes are applied
        self.turn, back, self.shapes = self.random.choice(TURNS)
        self.twin = f"{self.turn}.contiguous(){back}"

    def pick(self, options):
        choices = [each.strip() for line in options.strip().split("\n") for each in line.split("|")]
        text = self.random.choice(choices)
        tensor = self.random.choice(self.tensors[-4:])
        return re.sub(r"\bT\b", tensor, text).replace("N =", f"{self.name()} =")

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def bind(self, value):
        name = self.tensors[-1] if self.tensors and self.random.random() < 0.25 else self.name()
        self.tensors.append(name)
        return f"{name} = {value}"

    def step(self):
        kinds = [ALIASES, COPIES, READS, WRITES, ESCAPES, DISTANT_WRITES]
        [kind] = self.random.choices(
            kinds, [2, 5, 4, 1, 0, 0] if self.is_calm else [3, 2, 2, 4, 1, 1]
        )
        line = self.pick(kind)
        if kind is ALIASES:
            return self.bind(line)
        if kind is COPIES:
            return f"{self.name()} = {line}"
        if self.random.random() < 0.2:
            return f"{self.random.choice(WRAPPERS)}\n    {line}"
        if self.random.random() < 0.1 and "+=" not in line:
            function = self.name()
            return f"def {function}():\n    {line}\n{function}()"
        return line

    def steps(self, most):
        return [self.step() for _ in range(self.random.randint(0, most))]

    def around_the_view(self, raw):
        """The statements from the transpose on, and the name of the view's result."""
        self.tensors.append(raw)
        lines = [self.bind(raw + self.turn)]
        base = self.tensors[-1]
        self.tensors.append(self.name())  # what is bound anew next is not the base
        lines.append(
            f"{self.tensors[-1]} = {self.random.choice([base, *['torch.ones(3, 2)'] * 3])}"
        )
        if self.random.random() < 0.5:
            lines += self.steps(2)
        view = f"{base}.view({self.random.choice(self.shapes)})"
        view = self.random.choice([view] * 6 + [f"{view} * 2", f"{view}[1:]", f"same({view})"])
        self.tensors += [base] * (self.random.random() < 0.7)
        lines.append(self.bind(view))
        result = self.tensors[-1]
        if self.random.random() < 0.15:
            around = self.random.choice(["for _ in range(2):", "if len(kept) < 9:"])
            if result != base:
                lines[-1] = _block(around, [*self.writes_to(base), lines[-1]])
        return [*lines, *self.steps(4)], result

    def writes_to(self, name):
        return [f"{name}.add_(1)"] * self.random.randint(0, 1)

    def program(self):
        source = self.random.choice(SOURCES) + "{twin}"
        head = HEAD + "box.other = torch.ones(2)\n"
        form = self.random.choice(["script", "local", "local", "argument", "method", "imported"])
        if form in ("script", "imported"):
            lines, result = self.around_the_view("raw")
            script = head + "\n".join([f"raw = {source}", *lines, ""])
            if form == "script":
                return Program(script)
            self.tensors = [result, "raw"]
            return Program("\n".join([f"from {self.library} import *", *self.steps(3), ""]), script)

        start = {"local": [f"raw = {source}"], "argument": [], "method": ["raw = self.cells"]}[form]
        lines, result = self.around_the_view("raw")
        returned = self.random.choice([result, f"{result} + 1", self.pick("T"), self.pick("T * 2")])
        body = [*start, *lines, f"return {returned}"]
        if form == "method":
            methods = [_block("def __init__(self, t):", ["super().__init__()", "self.cells = t"])]
            methods.append(_block("def forward(self):", body))
            head += _block("class Model(nn.Module):", methods) + "\n"
        else:
            head += _block(f"def work({'raw' * (form == 'argument')}):", body) + "\n"
        call = {"local": "work()", "argument": "work(given)", "method": "Model(given)()"}[form]
        lines = [f"given = {source}"]
        self.is_calm = False
        for out in ["first", "second"][: self.random.randint(1, 2)]:
            self.tensors = ["given", out]
            lines += [f"{out} = {call}", *self.writes_to(self.pick("T"))]
        callers = "\n".join([*lines, ""])
        if self.random.random() < 0.3:
            return Program(f"from {self.library} import *\n{callers}", head)
        return Program(head + callers)


def _block(header, lines):
    return header + "\n" + textwrap.indent("\n".join(lines), "    ")


def outcome(folder, name):
    """What the program prints, and the elements of all that its globals hold in the end."""
    printed = io.StringIO()
    torch.manual_seed(0)
    sys.path.insert(0, str(folder))
    try:
        with contextlib.redirect_stdout(printed):
            variables = runpy.run_path(str(folder / f"{name}.py"))
    except (RuntimeError, IndexError, TypeError, ValueError, NameError):
        return None
    finally:
        sys.path.pop(0)
        sys.modules.pop(f"{name}_library", None)
    return printed.getvalue(), {key: _elements(value) for key, value in variables.items()}


def _elements(value):
    if isinstance(value, torch.Tensor):
        return value.detach().double().round(decimals=2).tolist()
    if isinstance(value, list):
        return [_elements(item) for item in value]
    if type(value).__name__ == "Box":
        return _elements(value.other)
    return value if isinstance(value, int | float) else None


def try_fixes(folder, seed, count):
    """Counts what became of `count` programs, and names those that an applied fix changed.

    Offered fixes are forced on a copy, to show how many of them would have done harm.
    """
    fixed, twins, forced = (folder / name for name in ("fixed", "twins", "forced"))
    for each in (fixed, twins, forced):
        each.mkdir()
    expected, number = {}, 0
    while len(expected) < count:
        number += 1
        name = f"program{number}"
        writer = Writer(f"{seed} {number}", f"{name}_library")
        program = writer.program()
        texts = {f"{name}.py": program.main, f"{name}_library.py": program.library}
        texts = {file: text for file, text in texts.items() if text}
        for file, text in texts.items():
            (twins / file).write_text(text.replace("{twin}", writer.twin))
        if (wanted := outcome(twins, name)) is not None:
            expected[name] = wanted
            for file, text in texts.items():
                (fixed / file).write_text(text.replace("{twin}", ""))
                (forced / file).write_text(
                    text.replace("{twin}", "").replace(".view(", ".reshape(")
                )

    (fixed / "pyproject.toml").touch()
    command = [sys.executable, "-m", "shapecheck", "--fix", "--jobs", "1", "--format", "json"]
    done = subprocess.run(command, cwd=fixed, capture_output=True, check=False)
    left = [each for each in json.loads(done.stdout) if each["fix"]]
    offered = {each["path"].removesuffix(".py").removesuffix("_library") for each in left}
    counts, changed = Counter(), []
    for name, wanted in expected.items():
        files = [fixed / f"{name}.py", fixed / f"{name}_library.py"]
        if not any(".view(" in file.read_text() for file in files if file.exists()):
            counts["applied"] += 1
            changed += [name] * (outcome(fixed, name) != wanted)
        elif name in offered:
            counts["offered"] += 1
            counts["offered, and would change a value"] += outcome(forced, name) != wanted
        else:
            counts["without a fix"] += 1
    return counts, changed
