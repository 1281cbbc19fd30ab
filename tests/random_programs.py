"""Random programs with calls, branches and loops, of which only the last line may fail."""

import itertools
import random
import warnings

HEADER = "import torch\nimport torch.nn.functional as F\n"


SHAPES = [(2, 3, 4), (3, 4, 6), (4, 2, 2)]


EXPRESSIONS = """
    {v}.transpose({d}, {d}) ; {v}.permute(2, 0, 1) ; {v}.mT ; {v}.contiguous() ; {v}.flatten({d})
    {v}.view({s}, -1) ; {v}.view(-1) ; {v}.reshape({s}, {s}, -1) ; {v}.view({s}, {s})
    {v}.unsqueeze({d}) ; {v}.squeeze({d}) ; {v}.squeeze() ; {v}.sum({d}) ; {v}.sum({d}, True)
    {v} + {v} ; {v} * {v}[..., :1] ; {v} @ {v} ; {v} @ {v}.mT ; torch.bmm({v}, {v})
    torch.cat([{v}, {v}], {d}) ; torch.stack([{v}, {v}], {d}) ; {v}.chunk(2, {d})[-1]
    {v}[0] ; {v}[1:] ; {v}[:, :{s}] ; {v}[..., ::2] ; {v}[None] ; {v}[{v} > 0] ; {v}.max({d})[0]
    {v}.expand({s}, -1, -1, -1) ; {v}.repeat(1, 2, 1) ; F.pad({v}, (1, 0)) ; {v}.double()
    F.linear({v}, torch.ones({s}, {s})) ; F.max_pool1d({v}, 2) ; {v}.new_ones({s}, {s}) ; {v}
    torch.ones({s}, {s}, {s}) ; {v}.view_as({v}) ; torch.cat([t[None] for t in ({v}, {v})])
    {v}.narrow({d}, 0, 1) ; {v}.unflatten({d}, (2, -1)) ; helper({v}, {v}, flag)
"""


CONDITIONS = """
    flag ; not flag ; count > 1 ; count == 0 ; flag and count ; {v}.dim() == 3 ; {v}.dim() > 2
    {v}.size({d}) == {s} ; {v}.size({d}) > 2 ; {v}.shape == {v}.shape ; {v}.numel() % 2
    {v}.is_contiguous()
"""


HELPERS = [
    "    if flag:\n        return a\n    return b",
    "    return a if a.shape != b.shape else a + b",
    "    for _ in range(2):\n        a, b = b, a.unsqueeze(0)\n    return a",
    "    try:\n        return a @ b\n    except RuntimeError:\n        return a",
]


class Generator:
    """Grows a function that runs for every setting, then ends it with a line that may not."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.is_concrete = seed % 2 == 0
        shapes = SHAPES[:1] if self.is_concrete else SHAPES
        self.calls = [
            f"program(torch.ones{shape}, {flag}, {count})"
            for shape, flag, count in itertools.product(shapes, (False, True), (0, 1, 2, 3))
        ]

    def source(self):
        start = f"torch.ones{SHAPES[0]}" if self.is_concrete else "x"
        source = (
            f"{HEADER}def helper(a, b, flag):\n{self.rng.choice(HELPERS)}\n"
            "def program(x: torch.Tensor, flag: bool, count: int):\n"
            f"    a = b = c = {start}\n    B, T, C = a.shape\n"
        )
        for _ in range(14):
            longer = source + self._statement("    ")
            source = longer if self._runs(longer) else source
        self.last_line = source.count("\n") + 1
        return source + self._assignment("    ") + "".join(f"# run: {c}\n" for c in self.calls)

    def _runs(self, source):
        variables = {}
        exec(source, variables)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                for call in self.calls:
                    eval(call, variables)
        except (RuntimeError, IndexError, ValueError):
            return False
        return True

    def _statement(self, indent):
        kind = self.rng.choice(["plain"] * 3 + ["if", "else", "for"] * (len(indent) < 12))
        if kind == "plain":
            return self._assignment(indent)
        body = self._statement(indent + "    ")
        if kind == "for":
            return f"{indent}for _ in range({self.rng.choice(['count', '2'])}):\n{body}"
        other = f"{indent}else:\n{self._assignment(indent + '    ')}" if kind == "else" else ""
        return f"{indent}if {self._filled(CONDITIONS)}:\n{body}{other}"

    def _assignment(self, indent):
        return f"{indent}{self.rng.choice('abc')} = {self._filled(EXPRESSIONS)}\n"

    def _filled(self, templates):
        text = self.rng.choice(templates.strip().replace("\n", ";").split(";")).strip()
        holes = {"{v}": "abc", "{d}": ["0", "1", "2", "-1", "-2"], "{s}": [*"BTC1234", "B * T"]}
        for hole, options in holes.items():
            while hole in text:
                text = text.replace(hole, self.rng.choice(options), 1)
        return text
