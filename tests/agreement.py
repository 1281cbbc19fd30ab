"""Holds what the checker claims about data against what the real libraries give.

Each case is some statements, of which the last is an expression. Its shape and dtype must be known
and right. After `~` they need only be right as far as they are known.
"""

import contextlib
import warnings

import numpy as np
import torch
from harness import described, fits

from shapecheck import Settings
from shapecheck.project.checker import Checker, Shapes

IMPORTS = "import numpy as np\nimport torch\nimport torch.nn.functional as F\n"


def cases(text):
    return [line.strip() for line in text.strip().splitlines()]


def _parts(case):
    *statements, expression = case.removeprefix("~ ").split(" ;; ")
    return "".join(f"{statement}\n" for statement in statements), expression


def really(folder, setup, case):
    statements, expression = _parts(case)
    names = {}
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        exec(f"{IMPORTS}{setup}\n{statements}out = {expression}", names)
    return torch.as_tensor(np.array(names["out"]))


def checked(folder, source, **settings):
    (folder / "pyproject.toml").touch()
    (folder / "main.py").write_text(IMPORTS + source, encoding="utf-8")
    checker = Checker(Settings(cache=False, **settings))
    return checker.check([str(folder / "main.py")], shapes=Shapes.ASSIGNED)


def claimed(folder, setup, case):
    statements, expression = _parts(case)
    report = checked(
        folder, f"{setup}\n{statements}out = torch.as_tensor(np.array({expression}))\n"
    )
    assert [finding.message for finding in report.findings] == []
    claims = [described(i) for named in report.shapes if named.name == "out" for i in named.shapes]
    return claims[0] if claims else (("...",), set())


def assert_agreement(folder, setup, case):
    sizes, words = claimed(folder, setup, case)
    real = really(folder, setup, case)
    dtype = str(real.dtype).removeprefix("torch.")
    dtypes = words - {"contiguous", "strided"}
    assert fits((sizes, dtypes), (tuple(real.shape), {dtype})), (sizes, dtypes, real.shape, dtype)
    if not case.startswith("~"):
        assert (sizes, dtypes) == (tuple(map(str, real.shape)), {dtype})


def assert_range(folder, setup, case):
    """The greatest label fits exactly enough classes. With one fewer it is found, unless `~`."""
    statements, expression = _parts(case)
    labels = f"{setup}\n{statements}labels = torch.as_tensor(np.array({expression})).long()\n"
    count = int(really(folder, setup, case).max()) + 1
    assert not checked(folder, f"{labels}F.one_hot(labels, {count})\n").findings
    if not case.startswith("~"):
        findings = checked(folder, f"{labels}F.one_hot(labels, {count - 1})\n").findings
        assert [f"{count - 1} classes" in finding.message for finding in findings] == [True]
