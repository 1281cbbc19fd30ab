"""One mistake gives one finding, in the user's own words."""

from shapecheck import Settings, check_source

HEADER = "import torch\nfrom torch import nn\n"
DIVIDED = """\
class Heads(nn.Module):
    def __init__(self, width: int, heads: int):
        super().__init__()
        each = width / heads
        self.query = nn.Linear(width, each)
        self.key = nn.Linear(width, each)
        self.out = nn.Linear(2 * each, width)
Heads(8, 2)
"""


def check(source):
    return check_source(HEADER + source, "model.py", Settings(cache=False))


def test_a_true_division_gives_one_finding_that_points_at_it():
    [finding] = check(DIVIDED)
    [note] = [note for note in finding.notes if "`/`" in note.message]
    assert (finding.line, note.line, note.column) == (7, 6, 16)


def test_one_tensor_that_fits_none_of_several_like_layers():
    source = "q, k, other = nn.Linear(4, 4), nn.Linear(4, 4), nn.Linear(5, 1)\nx = torch.ones(3)\n"
    assert [finding.line for finding in check(source + "q(x)\nk(x)\nother(x)\n")] == [5, 7]


def test_defaults_that_disagree_give_one_finding_for_each_pair_of_sizes():
    source = """\
class Disagreeing(nn.Module):
    def __init__(self, heads=4, head_size=6, width=20, classes=7, outputs=9, raw=True):
        super().__init__()
        self.raw = raw
        self.embed, self.classify = nn.Linear(8, width), nn.Linear(width, classes)
        self.gate, self.norm = nn.Linear(heads * head_size, 8), nn.LayerNorm(heads * head_size)
        self.scale = nn.Parameter(torch.ones(outputs))

    def forward(self, x):
        x = self.embed(x)
        gate = self.gate(x)
        normed = self.norm(x)
        return gate, normed if self.raw else normed.relu(), self.classify(x) * self.scale
"""
    assert [finding.line for finding in check(source)] == [13, 15]


def test_nameless_sizes_are_called_after_the_tensors_that_have_them():
    [finding] = check(
        "def f(images):\n    assert images.dim() == 3\n"
        "    flat = images.flatten(1)\n    return flat.permute(2, 1, 0)\n"
    )
    assert "(images.size(0), images.size(1)*images.size(2))" in finding.message
