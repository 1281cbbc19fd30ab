import json
import os
import stat
import subprocess
import textwrap

import pytest
import torch
from front_ends.commands import BUG, MENDED, run

from shapecheck import Settings, check_paths, check_source
from shapecheck.project.files import Sources
from shapecheck.reporting.rewrite import plan_fixes

UNCACHED = Settings(cache=False)
SETUP = (
    "import torch\nx = torch.arange(24.0).reshape(2, 3, 4).transpose(0, 1)\nw = torch.ones(4, 5)\n"
)


def plan(file):
    return plan_fixes(check_paths([file], UNCACHED), Sources())


def fixed(tmp_path, content, name="model.py"):
    (tmp_path / name).write_bytes(content)
    for file in plan(tmp_path / name):
        file.write()
    return (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("y = x.view(6, 4)", "view", "reshape"),
        ("y = x.view(size=(6, 4))", "view(size", "reshape(shape"),
        ("y = x.view_as(torch.zeros(6, 4))", "view_as", "reshape_as"),
        ("y = (\n    x  # why\n    .view (\n        -1,\n    )\n)", "view", "reshape"),
        ("y = f'{x.view(-1)}'", "view", "reshape"),
        ("y = x.view(-1) + 1\ny += 1", "view", "reshape"),
        ("y = x.view(-1).clone()\ny[0] = 1", "view", "reshape"),
        ("y = torch.zeros(24)\ny += x.view(-1) * 2", "view", "reshape"),
        ("x.add_(1)\nprint(x.view(-1))", "view", "reshape"),
        ("def f(t):\n    t += 1\n    t = t.view(-1)\n    return t * 2\nf(x)", "view", "reshape"),
        ("def f(t):\n    t = t * 2\n    return t.view(-1)\nf(x).zero_()", "view", "reshape"),
        ("fc = torch.nn.Linear(4, 1)\nfc(x.view(6, 4)).sum().backward()", "view", "reshape"),
        ("y = torch.mm(x, w)", "mm", "matmul"),
        ("y = x.mm(w)", "mm", "matmul"),
        ("y = torch.mm(x, mat2=w)", "mm(x, mat2", "matmul(x, other"),
        ("y = torch.bmm(x, w)", "bmm", "matmul"),
        ("y = x[0].dot(w)", "dot", "matmul"),
    ],
)
def test_certain_fix_is_applied_and_the_program_then_runs(tmp_path, code, old, new):
    with pytest.raises(RuntimeError):
        exec(SETUP + code, {})
    after = fixed(tmp_path, (SETUP + code).encode())
    assert after.decode() == SETUP + code.replace(old, new)
    exec(after, {})
    assert check_source(after, settings=UNCACHED) == []


@pytest.mark.parametrize(
    "code",
    [
        "x.view(-1)[0] = 1",
        "x.view(-1).zero_()",
        "x.view(6, 4)[0].t().data.add_(1)",
        "y = x.view(-1)\ny += 1",
        "y = x.view(-1)\ny[0] *= 2",
        "y = x.view(-1)\ny[0], y[1] = 1, 2",
        "y = x.view(-1)\nz = y[:3]\nz.fill_(0)",
        "a, b = x.view(-1).chunk(2)\nb.zero_()",
        "for row in x.view(6, 4):\n    row.zero_()",
        "[row.zero_() for row in x.view(6, 4)]",
        "if (y := x.view(-1)) is not None:\n    y.zero_()",
        "torch.nn.init.zeros_(x.view(-1))",
        "torch.add(torch.ones(24), 1, out=x.view(-1))",
        "y = torch.nn.functional.relu(x.view(-1), inplace=True)",
        "torch.nn.ReLU(True)(x.view(-1))",
        "torch.squeeze(x.view(-1)).zero_()",
        "def clear(t):\n    t[:] = 0\n    return 1\ndone = clear(x.view(-1))",
        "def flat(t):\n    return t.view(-1)\nflat(x).zero_()",
        "def f():\n    global y\n    y = x.view(-1)\nf()\ny.zero_()",
        "def f(y):\n    for _ in 'ab':\n        y += 1\n        y = x.view(-1)\nf(0)",
        "def f():\n    def g():\n        y.zero_()\n    y = x.view(-1)\n    g()\nf()",
        "from elsewhere import update\ny = update(x.view(-1))",
        "class Store: pass\nStore.flat = x.view(-1)",
        "y = x.view(-1)\nx.zero_()\nprint(y)",
        "y = x.view(-1)\nx.zero_()",
        "def flat(t):\n    return t.view(-1)\ny = flat(x).sum()",
        "def f(t, how):\n    return t.view(how).clone()\nf(x, torch.int32)\nf(x, -1)",
        "y = x.view(-1)\nprint(y.stride(), y.data_ptr())",
        "y = x.view(-1)\nprint(eval('y.zero_()'))",
        "y = x.view(8, 3)",
        "from replay import make\nbuffer = make()\nbuffer.add(x.view(-1))",
        "def f(model):\n    return model.relu(x.view(-1)) + 1\nf(torch.nn.Identity())",
        "class Image:\n    def view(self, size): pass\ny = x.view(-1)",
    ],
)
def test_view_that_may_be_written_through_is_only_a_suggestion(tmp_path, code):
    content = (SETUP + code).encode()
    [finding] = check_source(content, settings=UNCACHED)
    assert finding.fix.edits[0].text == "reshape"
    assert not finding.fix.safe
    assert fixed(tmp_path, content) == content


@pytest.mark.parametrize(
    "code",
    [
        "y = torch.ones(2, 3, 32, 32).permute(0, 2, 3, 1).view(2, 3, 1024)",
        "y = torch.ones(2, 5, 3, 4).transpose(1, 2).view(2, 5, 12)",
        "y = torch.ones(2, 8, 4, 4).transpose(1, 2).view(2, 8, 16)",
        "def f(x):\n    b, t, c = x.shape\n"
        "    return (x * 2).view(b, t, 3, c // 3).transpose(1, 2).view(b, t, c)",
    ],
)
def test_shape_that_fits_the_stored_order_asks_for_a_permute(code):
    [finding] = [f for f in check_source(SETUP + code, settings=UNCACHED) if f.code == "SHP202"]
    assert "permute seems to be missing" in finding.help
    assert finding.fix is None


@pytest.mark.parametrize(
    "ending",
    [
        "return self.out(y.transpose(1, 2).view(b, t, c))",
        "y = y.transpose(1, 2).view(b, -1, c)\nreturn self.drop(self.out(y))",
        "y = y.permute(0, 2, 1, 3)\nshape = y.size()[:-2] + (c,)\ny = y.view(shape)\nreturn y",
        "y = y.transpose(1, 2)\nreturn y.view(y.size(0), y.size(1), -1), weights",
        "y = self.drop(y).transpose(1, 2)\ny = y.view(b * t, c)\nreturn self.drop(self.out(y))",
    ],
)
def test_attention_keeps_its_safe_fix(ending):
    source = textwrap.dedent("""\
        from torch import nn
        class Attention(nn.Module):
            def __init__(self, width, heads):
                super().__init__()
                self.heads, self.drop = heads, nn.Dropout(0.1, inplace=True)
                self.out = nn.Linear(width, width)
            def forward(self, x):
                b, t, c = x.shape
                q = x.view(b, t, self.heads, c // self.heads).transpose(1, 2)
                weights = (q @ q.mT).softmax(-1)
                y = weights @ q
        """) + textwrap.indent(ending, " " * 8)
    [finding] = check_source(source, settings=UNCACHED)
    assert finding.fix.safe


def test_dot_in_a_helper_may_be_numpys():
    [finding] = check_source(
        SETUP + "def f(a, b):\n    return a.dot(b)\nf(x[0], w)", "a.py", UNCACHED
    )
    assert (finding.fix.edits[0].text, finding.fix.safe) == ("matmul", False)


def test_white_space_that_the_parser_drops_moves_no_fix(tmp_path):
    def saved(method):
        handler = "try:\n    pass\nexcept (ValueError, KeyError) \\\n        :\n    pass\n"
        return f"{SETUP}{handler}z = x.view(3, 2, 4)\ny = x.{method}(24)\n".encode()

    assert fixed(tmp_path, saved("view")) == saved("reshape")


def test_write_by_a_caller_in_another_file_counts(tmp_path):
    (tmp_path / "flat.py").write_text("def flat(t):\n    return t.view(-1)\n")
    (tmp_path / "main.py").write_text(SETUP + "from flat import flat\nflat(x).zero_()\n")
    [finding] = check_paths([tmp_path], UNCACHED)
    assert (finding.path, finding.fix.safe) == (str(tmp_path / "flat.py"), False)


def test_global_that_another_file_imports_may_be_written_there(tmp_path):
    (tmp_path / "tables.py").write_text(SETUP + "y = x.view(-1)\n")
    assert [finding.fix.safe for finding in check_paths([tmp_path], UNCACHED)] == [True]
    (tmp_path / "main.py").write_text("import os, tables\ntables.x.zero_()\n")
    assert [finding.fix.safe for finding in check_paths([tmp_path], UNCACHED)] == [False]


@pytest.mark.parametrize(
    "code",
    [
        "y = x.view(5, 5)",
        "y = torch.mm(x, w.t())",
        "from torch import mm\ny = mm(x, w)",
        "class Ops:\n    mm = torch.mm\ny = Ops.mm(x, w)",
        "y = torch.dot(torch.ones(3, 3), torch.ones(3, 3))",
    ],
)
def test_guess_is_never_applied(tmp_path, code):
    content = (SETUP + code).encode()
    assert len(check_source(content, settings=UNCACHED)) == 1
    assert fixed(tmp_path, content) == content


@pytest.mark.parametrize(
    ("head", "encoding", "newline"),
    [
        ("", "utf-8-sig", "\r\n"),
        ("", "utf-8", "\r"),
        ("# coding: latin-1\n", "latin-1", "\n"),
        ("# a view, and a preview\r\n\x0c\n", "utf-8", "\n"),
    ],
)
def test_no_other_byte_changes(tmp_path, head, encoding, newline):
    def saved(method):
        last = f"if True:\n\té = 'view é'; z = x.view(3, 2, 4); y = x.{method}(6, 4)  # view  "
        return (head + (SETUP + last).replace("\n", newline)).encode(encoding)

    assert fixed(tmp_path, saved("view")) == saved("reshape")


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_notebook_is_fixed_in_place(tmp_path, ensure_ascii):
    def saved(method, *more):
        output = {"output_type": "stream", "name": "stdout", "text": "x.view(6, 4)"}
        sources = [f"%pip install torch\n{SETUP}", f'é = "😀"; y = x.{method}(6, 4)', *more]
        cells = [{"cell_type": "markdown", "source": "x.view(6, 4)"}] + [
            {"cell_type": "code", "outputs": [output], "source": text.splitlines(keepends=True)}
            for text in sources
        ]
        return json.dumps({"cells": cells}, indent=1, ensure_ascii=ensure_ascii).encode()

    assert fixed(tmp_path, saved("view"), "a.ipynb") == saved("reshape")
    for write in ("y.zero_()", "%timeit y.zero_()", "%timeit x.zero_()"):
        assert fixed(tmp_path, saved("view", write), "a.ipynb") == saved("view", write)


def test_link_and_permissions_are_kept(tmp_path):
    (tmp_path / "real.py").write_text(BUG)
    (tmp_path / "real.py").chmod(0o751)
    (tmp_path / "link.py").symlink_to("real.py")
    plan(tmp_path / "link.py")[0].write()
    assert (tmp_path / "link.py").is_symlink()
    assert (tmp_path / "real.py").read_text() == MENDED
    assert stat.S_IMODE((tmp_path / "real.py").stat().st_mode) == 0o751


def test_failed_write_loses_nothing(tmp_path, monkeypatch):
    file = tmp_path / "model.py"
    file.write_text(BUG)
    [planned] = plan(file)

    def disk_full(descriptor):
        raise OSError("no space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(os, "fsync", disk_full)
        planned.write()
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], BUG)

    file.write_text(BUG + "# edited meanwhile\n")
    with pytest.raises(OSError, match="changed"):
        planned.write()
    assert file.read_text().endswith("meanwhile\n")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_diff_applies_as_a_patch(tmp_path, monkeypatch, newline):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "my model.py"
    file.write_bytes(BUG.rstrip().replace("\n", newline).encode())
    [planned] = plan(file)
    subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply", "-p0"], input=planned.diff(), check=True
    )
    assert file.read_bytes() == planned.after != planned.before


def test_command_fixes_a_file_with_crlf_and_a_bom_once(tmp_path):
    source = BUG + textwrap.dedent("""\
        again = merged.t().view(24)  # checked only once `merged` is known
        """)
    before = source.replace("\n", "\r\n").encode("utf-8-sig")
    file = tmp_path / "model.py"
    file.write_bytes(before)

    shown = run(tmp_path, "shapecheck", "--diff")
    assert (shown.returncode, file.read_bytes()) == (1, before)
    assert "+merged = heads.reshape(6, 4)\r\n" in shown.text

    assert run(tmp_path, "shapecheck", "--fix").returncode == 0
    after = file.read_bytes()
    assert after == before.replace(b"view", b"reshape")
    variables = {}
    exec(after, variables)
    assert torch.equal(variables["again"], torch.zeros(24))

    written = file.stat().st_ino
    assert run(tmp_path, "shapecheck", "--fix").returncode == 0
    assert (file.read_bytes(), file.stat().st_ino) == (after, written)
