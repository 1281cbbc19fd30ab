"""Bugs that the author's own run does not meet, and combinations that nobody means to use."""

import runpy
import sys

import pytest

from shapecheck import Settings, check_paths

HEADER = "import argparse\nimport torch\nfrom torch import nn\nparser = argparse.ArgumentParser()\n"
FAILING = {
    "--both": """
parser.add_argument("--both", action="store_true")
parser.add_argument("--width", type=int, default=6)
args = parser.parse_args()
x = nn.Linear(2, args.width)(torch.ones(3, 2))
if args.both:
    x = torch.cat([x, x], 1)
nn.Linear(args.width, 1)(x)
""",
    "--pool max": """
parser.add_argument("--pool", default="mean", choices=["mean", "max"])
args = parser.parse_args()
x = torch.ones(3, 4, 5)
x = x.mean(1) if args.pool == "mean" else x.amax(2)
nn.Linear(5, 1)(x)
""",
    "--inner 16": """
parser.add_argument("--width", type=int, default=8)
parser.add_argument("--inner", type=int, default=8)
args = parser.parse_args()
nn.Sequential(nn.Linear(2, args.width), nn.Linear(args.inner, 1))(torch.ones(2))
""",
    "--batch-size 16": """
parser.add_argument("--batch-size", type=int, default=32)
x = torch.ones(parser.parse_args().batch_size, 3, 5)
nn.Linear(15, 1)(x.view(32, 15)).sum().backward()
""",
}
MEANT_TO_AGREE = {
    "a size goes with the flag": """
parser.add_argument("--gray", action="store_true")
parser.add_argument("--channels", type=int, default=3)
args = parser.parse_args()
x = torch.ones(2, 1, 4) if args.gray else torch.ones(2, 3, 4)
nn.Conv1d(args.channels, 1, 1)(x)
""",
    "the code refuses": """
parser.add_argument("--width", type=int, default=8)
parser.add_argument("--inner", type=int, default=8)
args = parser.parse_args()
assert args.width == args.inner
nn.Sequential(nn.Linear(2, args.width), nn.Linear(args.inner, 1))(torch.ones(2))
""",
    "a residual sum": """
parser.add_argument("--width", type=int, default=8)
parser.add_argument("--inner", type=int, default=8)
args = parser.parse_args()
x = nn.Linear(2, args.width)(torch.ones(2))
x + nn.Linear(args.width, args.inner)(x)
""",
    "the data fix the size": """
parser.add_argument("--width", type=int, default=8)
parser.add_argument("--features", type=int, default=8)
args = parser.parse_args()
nn.Linear(args.features, args.width)(torch.ones(8))
""",
}


def findings_of(body, folder):
    (folder / "train.py").write_text(HEADER + body)
    return check_paths([folder], Settings(cache=False))


@pytest.mark.parametrize("option", FAILING)
def test_the_warning_spells_out_an_option_that_fails(option, tmp_path, monkeypatch):
    [finding] = findings_of(FAILING[option], tmp_path)
    assert finding.severity == "warning"
    assert any(f"`{option}`" in detail for detail in finding.details)
    monkeypatch.setattr(sys, "argv", ["train.py"])
    runpy.run_path(str(tmp_path / "train.py"))
    sys.argv += option.split()
    with pytest.raises(RuntimeError):
        runpy.run_path(str(tmp_path / "train.py"))


@pytest.mark.parametrize("reason", MEANT_TO_AGREE)
def test_sizes_that_are_meant_to_agree_give_nothing(reason, tmp_path):
    assert findings_of(MEANT_TO_AGREE[reason], tmp_path) == []
