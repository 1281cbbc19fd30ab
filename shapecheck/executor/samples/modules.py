"""Programs that build a model, edit its containers, and then walk over it or run it."""

from __future__ import annotations

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import Draw

# `Mark(n)` adds n columns, so the width of a result tells which layers ran.
PREAMBLE = """
import copy
from collections import OrderedDict
class Mark(nn.Module):
    def __init__(self, n):
        super().__init__()
        self.n = n
        self.weight = nn.Parameter(torch.ones(n))
    def forward(self, x):
        return F.pad(x, (0, self.n))
    def grow(self):
        self.n += 100
class Twice(nn.Sequential):
    def forward(self, x):
        return super().forward(super().forward(x))
class Holder(nn.Module):
    def __init__(self, first, second):
        super().__init__()
        self.late = None
        self.first = first
        self.plain = [second]
        self.late = second
    def forward(self, x):
        for child in self.children():
            x = child(x)
        return x
def label(m):
    return m.n if isinstance(m, Mark) else type(m).__name__
def grow(m):
    if isinstance(m, Mark):
        m.grow()
def widen(m):
    if isinstance(m, Mark):
        m.double()
seen = []
def note(m):
    seen.append(label(m))
shared = Mark(1)
"""
LIST_EDITS = (
    "m.append(NEW)",
    "m.insert(1, NEW)",
    "m.insert(-1, NEW)",
    "m.extend([NEW, NEW])",
    "m[0] = NEW",
    "m[-1] = NEW",
    "del m[0]",
    "del m[1:2]",
    "m.pop(0)",
    "m = m[1:]",
    "m = m[::-1]",
    "m = m + m",
    "m += m[:1]",
    "m.add_module('extra', NEW)",
    "m.add_module('1', NEW)",
    "m.tail = NEW",
    "m._modules['0'] = NEW",
)
EDITS = {
    "Sequential": (*LIST_EDITS, "m = m * 2", "m *= 2"),
    "ModuleList": LIST_EDITS,
    "ModuleDict": (
        "m['a'] = NEW",
        "m['d'] = NEW",
        "m['b'] = None",
        "m.e = NEW",
        "del m['a']",
        "m.pop('b')",
        "m.update({'z': NEW, 'a': NEW})",
        "m.update([('y', NEW)])",
        "m.clear()",
    ),
    "Module": (
        "m.first = NEW",
        "m.first = None",
        "m.first = None\nm.first = NEW",
        "m.other = NEW",
        "m.plain = NEW",
        "del m.first",
        "m.add_module('other', NEW)",
        "m.add_module('gap', None)\nm.other = NEW\nm.gap = NEW",
        "m._modules['late'] = NEW",
        "m.set_submodule('late', NEW)",
    ),
}
SHARED_EDITS = (
    "m.apply(grow)",
    "m.apply(widen)",
    "m.apply(note)",
    "m.apply(lambda part: seen.append(part.training))",
    "m = copy.deepcopy(m)\nshared.grow()",
    "m.eval()",
    "shared.eval()",
    "m.double()",
)
WALKS = (
    "[label(part) for part in m.children()]",
    "[label(part) for part in m.modules()]",
    "[name for name, _ in m.named_children()]",
    "[name for name, _ in m.named_modules()]",
    "[name for name, _ in m.named_modules(prefix='top', remove_duplicate=False)]",
    "[(name, label(part)) for name, part in m._modules.items()]",
    "[(part.weight, part.training) for part in m.modules() if isinstance(part, Mark)]",
    "seen",
    "label(m)",
)
READS = {
    "Sequential": ("m(x)", "len(m)", "[label(part) for part in m]"),
    "ModuleList": ("len(m)", "[label(part) for part in m]"),
    "ModuleDict": ("len(m)", "list(m)", "[label(v) for v in m.values()]", "'training' in m"),
    "Module": ("m(x)",),
}


def _layer(draw: Draw, depth: int = 0) -> str:
    if depth > 1 or draw.chance(0.7):
        return draw.one_of("shared", f"Mark({draw.integer(2, 30)})")
    outer = draw.one_of("nn.Sequential", "Twice", "Holder")
    return f"{outer}({_layer(draw, depth + 1)}, {_layer(draw, depth + 1)})"


@programs("nn.Module nn.Sequential nn.ModuleList nn.ModuleDict")
def edited_container(draw: Draw) -> Call:
    a, b, c = (_layer(draw) for _ in range(3))
    start = {
        "Sequential": draw.one_of(
            f"nn.Sequential({a}, {b}, {c})",
            f"Twice({a}, {b}, {c})",
            f"nn.Sequential(OrderedDict(a={a}, b={b}, c={c}))",
        ),
        "ModuleList": f"nn.ModuleList([{a}, {b}, {c}])",
        "ModuleDict": f"nn.ModuleDict({{'b': {a}, 'a': {b}, 'c': {c}}})",
        "Module": f"Holder({a}, {b})",
    }[draw.op]
    edits = [
        draw.choice(EDITS[draw.op] if draw.chance(0.7) else SHARED_EDITS)
        for _ in range(draw.integer(0, 4))
    ]
    lines = "\n".join(edit.replace("NEW", _layer(draw)) for edit in edits)
    reads = ", ".join((*WALKS, *READS[draw.op]))
    return program(f"{PREAMBLE}m = {start}\n{lines}\nout = [{reads}]", x=draw.tensor((2, 3)))
