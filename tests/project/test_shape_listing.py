"""What `--show-shapes` lists."""

import json

MODEL = """\
import absent, torch
class Net(torch.nn.Module):
    def __init__(self, width=8, wide=False):
        super().__init__()
        self.wide, self.fc = wide, torch.nn.Linear(4, width)
    def forward(self, x):
        h = self.fc(x)
        if self.wide:
            h = h.repeat(1, 2)
        u = absent.mix(h)
        return u, h
    def probe(self, x):
        return self.fc(x)
"""
TRAIN = "import torch\nfrom model import Net\ny, h = Net()(torch.ones(5, 4))\n"
CAUSE = "as `absent` is imported but not installed"


def test_a_run_is_not_mixed_with_the_symbolic_check(project, command):
    project({"model.py": MODEL, "train.py": TRAIN})
    assert command("--show-shapes", "--format", "concise")[1].splitlines() == [
        "model.py:7: h: (5, 8) float32",
        f"model.py:10: u: (...); lost here, {CAUSE}",
        f"model.py:11: return[0]: (...); lost at line 10, {CAUSE}",
        "model.py:11: return[1]: (5, 8) float32",
        "model.py:13: return: (..., width)",
        "train.py:3: h: (5, 8) float32",
    ]


def test_other_options_are_not_mixed_in(project, command):
    project({"model.py": MODEL})
    records = json.loads(command("--show-shapes", "--format", "json")[1])
    assert [shape["tail"] for shape in records[0]["shapes"]] == [["width"]]


def test_only_the_followed_parts_of_imports_are_listed(project, command):
    project({"model.py": MODEL, "train.py": TRAIN})
    output = command("--show-shapes", "--include-imports", "train.py")[1]
    assert output.split("\n\n")[0].splitlines() == [
        "model.py",
        " 2 | class Net(torch.nn.Module):",
        "   | ...",
        " 6 |     def forward(self, x):",
        " 7 |         h = self.fc(x)     # h: (5, 8) float32",
        "   | ...",
        f"10 |         u = absent.mix(h)  # u: (...); lost here, {CAUSE}",
        "11 |         return u, h        # return[0]: (...); return[1]: (5, 8) float32; "
        "lost at line 10",
    ]
