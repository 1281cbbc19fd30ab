"""Shapes in ordinary comments and docstrings."""

from textwrap import dedent, indent

import pytest

from shapecheck import Settings, check_paths, check_source
from shapecheck.certainty.assumptions import DOCUMENTED_RANK
from shapecheck.syntax.written import documented, remark_of

STRICT = Settings(cache=False, extend_select=("stale-shape-comment",))


def check(source, settings=STRICT):
    return check_source("import torch\n" + dedent(source), settings=settings)


@pytest.mark.parametrize(
    "text",
    [
        "x: [batch, time, features]",
        "x (Tensor): of shape (B, T, C)",
        "x (torch.Tensor): The input,\n    with shape ``(N, L, C)``.\ny: (B, C)",
        "x (`torch.FloatTensor` of shape `(batch_size, seq_len, hidden_size)`, *optional*):",
        ":param x: frames, B x T x C\n:param y: B x C",
        ":param torch.Tensor x: (bs, t, h*w)",
        "x : Tensor\n    Shape (batch size, src len, 3)",
        "- **x** (batch, time, dim): inputs",
        "x.shape = BxTxC",
        "Args:\n    x: (B, T, C)\nReturns:\n    x: (B, C)",
    ],
)
def test_what_is_read_of_a_parameter(text):
    assert len(documented("x", text, "", "").shape.axes) == 3


@pytest.mark.parametrize(
    "text",
    [
        "x: (B, T, C) or (B, C)",
        "x: (B, T, C), (T, C) when unbatched",
        "x: (B, ..., C)",
        "x: (N, *)",
        "x: a list of tensors of shape (B, C)",
        "x (tuple): (B, C)",
        "x: boxes as (x1, y1, x2, y2)",
        "x (int, optional): the width",
        "xs: (B, T, C)",
        "Returns:\n    x: (B, C)",
    ],
)
def test_what_is_not(text):
    assert documented("x", text, "", "") is None


@pytest.mark.parametrize(
    "source",
    [
        'def f(x, y):\n    """x: [batch, time, features]"""',
        "def f(x, y):\n    # x: (B, T, C)",
        "def f(x, y):  # x: B x T x C",
        "def f(\n    x: torch.Tensor,  # x: (B, T, C)\n    y,\n):",
        "def f(x, y):\n    z = x  # x: (B, T, C)",
    ],
)
def test_a_documented_rank_supports_a_warning(source):
    [finding] = check(f"{source}\n    return x.transpose(2, 3).contiguous().unsqueeze(0)")
    assert (finding.name, finding.severity) == ("axis-out-of-range", "warning")
    assert any(DOCUMENTED_RANK.text in detail for detail in finding.details)
    assert check(f"{source}\n    return x.transpose(1, 2).contiguous()") == []


@pytest.mark.parametrize(
    "body",
    [
        "b, c, h, w = x.shape\nreturn x.mean(dim=3)",
        "assert x.ndim == 4\nreturn x.mean(dim=3)",
        "return x.mean(dim=3) if len(x.shape) > 3 else x",
        "return torch.nn.Conv3d(3, 3, 1)(x).mean(dim=4)",
        "return torch.index_select(torch.ones(4, 2), 0, x.long())",
        "return torch.ones(4, 2).index_select(dim=0, index=x)",
        "return torch.ones(4, 2).index_fill(0, x, 1.0)",
        "def inner(y):\n    rows, width = y.size()\nreturn inner(x)",
        "return x.mean(dim=3)\nf(torch.ones(1, 2, 3, 4))",
    ],
)
def test_the_code_knows_better_than_its_documentation(body):
    body = indent(body, "    ").replace("    f(", "f(")
    assert check(f'def f(x):\n    """x: (B, C, H)"""\n{body}') == []


SCRIPT = "x = torch.ones(8, 10, 64)\ny = x.transpose(1, 2).unsqueeze(-1).expand(-1, -1, -1, 5)  "


@pytest.mark.parametrize(
    "comment",
    [
        "# (B, C)",
        "# [batch, 64, 10, 6]",
        "# B x 10 x 64 x 5",
        "# Bx10x64x5",
        "# shape: (8, 64)",
        "# y: (B, C, T)",
        "# 8, 64, 10, 7",
        "# (B, T, C) -> (B, C, T)",
        "# -> (B, T, C)",
    ],
)
def test_a_stale_comment(comment):
    [finding] = check(SCRIPT + comment)
    assert (finding.name, finding.severity, finding.line) == ("stale-shape-comment", "warning", 3)
    assert "`y` has shape (8, 64, 10, 5)" in finding.message
    assert check(SCRIPT + comment, Settings(cache=False)) == []


@pytest.mark.parametrize(
    "comment",
    [
        "# (B, C, T, 5)",
        "# (32, 64, 10, 5)",
        "# 64 x 10 x 5",
        "# (B, T, C)",
        "# x: (B, T, C)",
        "# (B, T, C) -> (B, C, T, 5)",
        "# (B, T, C) x (B, C, T)",
        "# (B, ..., 5)",
        "# (x1, y1, x2, y2, score)",
        "# [0, 1]",
        "# (0, 2, 1)",
        "# 3x3",
        "# see Smith et al. (2019, p. 4)",
        "# like (B, C) but wider",
        "# was (B, C)",
        "# (B, C)  # shapecheck: ignore[stale-shape-comment]",
    ],
)
def test_a_comment_that_is_right_or_about_something_else(comment):
    assert check(SCRIPT + comment) == []


def test_axes_in_another_order():
    source = """
        def heads(x):
            B, T, H, D = x.shape
            return x.transpose(1, 2)  # COMMENT
    """
    [finding] = check(source.replace("COMMENT", "(B, H, D, T)"))
    assert "another order" in finding.message
    assert check(source.replace("COMMENT", "(B, H, T, D)")) == []


def test_a_call_of_unknown_rank_may_be_the_one_described():
    source = """
        def same(x):
            return torch.zeros(x.shape)  # out: (B, T, C)
        same(torch.ones(2, 3)), same(ARGUMENT)
    """
    assert len(check(source.replace("ARGUMENT", "torch.ones(4, 3)"))) == 1
    assert check(source.replace("ARGUMENT", "torch.load(input())")) == []


def test_one_call_that_agrees_settles_a_comment(tmp_path):
    (tmp_path / "model.py").write_text(
        "import torch\ndef make(n):\n    return torch.ones(2, n)  # (batch, 64)\n"
    )
    (tmp_path / "small.py").write_text("from model import make\nmake(8)\n")
    assert [finding.line for finding in check_paths([tmp_path], STRICT)] == [3]
    (tmp_path / "usual.py").write_text("from model import make\nmake(64)\n")
    assert check_paths([tmp_path], STRICT) == []


@pytest.mark.parametrize("unit", ["(", "B x ", "(B, ", "a", "a.", " ", "-", "B, ", "1x", "a*"])
def test_long_comments_are_no_shapes(unit):
    assert remark_of(f"# {unit * 5000}!(B, T) !") is None
