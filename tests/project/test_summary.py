"""`--summary`, against the same programs under torch."""

import json

import pytest

HEAD = "import copy, torch\nfrom torch import nn\n"
NET = """
class Net(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.embed = nn.Embedding(20, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width)) for _ in range(6)
        )
        self.head = nn.Linear(width, 20, bias=False)
        self.head.weight = self.embed.weight
        self.gain = nn.Parameter(torch.ones(width))
        self.fixed = nn.Parameter(torch.ones(3), requires_grad=False)
        self.register_buffer("mask", torch.ones(5))
        self.table = nn.Buffer(torch.ones(7))

    def forward(self, x):
        x = self.embed(x)
        for block in self.blocks:
            x = block(x)
        return self.head(x * self.gain)
"""
BUILT = NET + "model = Net()\n"
CALL = "model(torch.zeros(2, 5).long())\n"

PROGRAMS = {
    "tied": BUILT + "# call\n" + CALL,
    "frozen": BUILT
    + """
model.blocks.requires_grad_(False)
model.gain.requires_grad = False
for name, parameter in model.named_parameters():
    if name.startswith("blocks.4"):
        parameter.requires_grad_()
model.blocks[5] = copy.deepcopy(model.blocks[0])
model.half()
# call
"""
    + CALL,
    "all but the last": BUILT
    + "for p in list(model.parameters())[:-2]:\n    p.requires_grad = False\n# call\n"
    + CALL,
    "lazy": """
model = nn.Sequential(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.Flatten(), nn.LazyLinear(2))
# call
model(torch.ones(2, 3, 8, 8))
""",
    "recurrent": """
table = nn.Embedding.from_pretrained(torch.ones(9, 4))
model = nn.Sequential(table, nn.LSTM(4, 6, 2, bidirectional=True, proj_size=3))
# call
model(torch.zeros(5, 2).long())
""",
    "transformer": """
model = nn.Transformer(8, 2, 2, 2, 16, bias=False)
# call
model(torch.ones(5, 2, 8), torch.ones(3, 2, 8))
""",
    "attention": """
model = nn.MultiheadAttention(8, 2, kdim=3, vdim=5, add_bias_kv=True)
# call
model(torch.ones(4, 8), torch.ones(6, 3), torch.ones(6, 5))
""",
}


@pytest.fixture
def summaries(project, command):
    def run(source, *arguments):
        project({"main.py": HEAD + source})
        status, output, _ = command("--summary", "--format", "json", "--no-cache", *arguments)
        assert status == 0
        return json.loads(output)

    return run


def layers_of(model):
    return {layer["name"]: layer for layer in model["layers"]}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PROGRAMS)
def test_counts_and_shapes_are_torchs(summaries, name):
    (ours,) = summaries(PROGRAMS[name])
    scope, shapes = {}, {}
    building, calling = PROGRAMS[name].split("# call\n")
    exec(HEAD + building, scope)
    model = scope["model"]

    def note(module, inputs, output):
        shapes.setdefault(module, list((output[0] if type(output) is tuple else output).shape))

    for module in model.modules():
        module.register_forward_hook(note)
    exec(calling, scope)
    real = [
        (
            name,
            type(module).__name__,
            shapes.get(module),
            sum(p.numel() for p in module.parameters()),
            sum(p.numel() for p in module.parameters() if p.requires_grad),
        )
        for name, module in model.named_modules()
    ]
    listed = [ours | {"name": "", "type": ours["model"]}, *ours["layers"]]
    fields = ("name", "type", "shape", "parameters", "trainable")
    assert [tuple(map(layer.get, fields)) for layer in listed] == real
    assert ours["bytes"] == sum(p.numel() * p.element_size() for p in model.parameters())


def test_the_table_folds_repeats_and_marks_the_failure(project, command):
    project({"main.py": HEAD + BUILT + "model.head = nn.Linear(9, 2)\n" + CALL})
    status, output, _ = command("--summary")
    assert status == 0
    assert output == (
        "main.py: Net\n"
        "  Layer        Type        Output     Parameters\n"
        "  embed        Embedding   (2, 5, 8)         160\n"
        "  blocks       ModuleList                    528\n"
        "    0          Sequential  (2, 5, 8)          88\n"
        "      0        Linear      (2, 5, 8)          72\n"
        "      1        LayerNorm   (2, 5, 8)          16\n"
        "    1..5       Sequential                    440  5 more like 0\n"
        "  head         Linear      ?                  20  <- fails here\n"
        "  whole model  Net         ?                 719\n"
        "719 parameters, 716 trainable. They take 2.8 KiB.\n"
        "The run fails at main.py:22: `self.head` takes 9 features but `x * self.gain` of shape "
        "(2, 5, 8) has 8\n"
    )
    assert command("--summary")[1] == output  # from the cache


def test_each_command_has_its_model(summaries):
    source = NET + "import sys\nmodel = nn.DataParallel(Net(int(sys.argv[1])))\n" + CALL
    commands = ["python main.py 4", "python main.py 100000"]
    small, large = summaries(source, "--command", commands[0], "--command", commands[1])
    assert [small["command"], large["command"]] == commands
    assert layers_of(small)["blocks.5.0"]["shape"] == [2, 5, 4]
    assert large["parameters"] == 6 * 10**10 + 39 * 10**5 + 3


def test_several_models_called_or_not(summaries):
    source = (
        NET + "def build():\n    return Net()\nmodel, teacher, spare = build(), build(), build()\n"
    )
    source += "loss = nn.MSELoss()\nteacher.requires_grad_(False)\n" + CALL
    found = [(model["shape"], model["trainable"]) for model in summaries(source)]
    assert found == [([2, 5, 20], 696), (None, 0), (None, 696)]


def test_a_model_whose_parts_are_called(summaries):
    (model,) = summaries(BUILT + "model.head(model.embed(torch.zeros(3).long()))\n")
    assert model["shape"] is None and layers_of(model)["head"]["shape"] == [3, 20]


def test_the_training_call_counts(summaries):
    source = BUILT + "with torch.no_grad():\n    " + CALL + "model.gain.requires_grad = False\n"
    source += "for n in (7, 3):\n    model(torch.zeros(n, 5).long()).sum().backward()\n"
    (model,) = summaries(source)
    assert (model["shape"], model["trainable"]) == ([7, 5, 20], 688)


def test_a_file_that_only_defines_a_model(summaries):
    source = NET + "class Sized(nn.Module):\n    def __init__(self, n):\n        self.a = Net(n)\n"
    assert [(model["model"], model["parameters"]) for model in summaries(source)] == [("Net", 699)]


@pytest.mark.parametrize(
    "change",
    [
        "model.extra = absent.Layer()",
        "model.extra = nn.Linear(absent.size(), 3)",
        "model.extra = nn.Linear(3, 3, bias=absent.flag())",
        "model.extra = nn.Linear(3, 3) if absent.flag() else None",
        "model.extra = nn.utils.weight_norm(nn.Linear(3, 3))",
        "model.blocks.extend(nn.Linear(3, 3) for _ in range(absent.size()))",
        "absent.change(model)",
    ],
)
def test_an_unknown_count_is_no_number(summaries, change):
    (model,) = summaries(f"import absent\n{BUILT}{change}\n")
    assert (model["parameters"], model["trainable"], model["bytes"]) == (None, None, None)


@pytest.mark.parametrize(
    "change",
    [
        "if absent.flag():\n    model.gain.requires_grad = False",
        "model.requires_grad_(absent.flag())",
        "for p in model.parameters():\n    p.requires_grad = absent.flag()",
        "absent.pick().requires_grad = False",
    ],
)
def test_an_unknown_freezing_leaves_the_count(summaries, change):
    (model,) = summaries(f"import absent\n{BUILT}{change}\n")
    assert (model["parameters"], model["trainable"]) == (699, None)


def test_names_stay_text(project, command):
    project({"main.py": HEAD + 'model = nn.ModuleDict({"a\\x1b[2J\\nb": nn.Linear(1, 1)})\n'})
    output = command("--summary")[1]
    assert "a\\x1b[2J\\nb" in output and "\x1b" not in output


def test_no_model_is_said(project, command):
    project({"main.py": HEAD})
    status, output, errors = command("--summary")
    assert (status, output) == (0, "") and "No model was seen" in errors
