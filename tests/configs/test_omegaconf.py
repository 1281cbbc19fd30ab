"""OmegaConf and `instantiate` behave as the real ones do."""

import pytest
from config_runs import assert_agree, inferred, write

CONFIG = """\
width: 64
rate: 1e-3
name: net
which: width
sizes: [1, "${width}", {deep: "${...width}"}]
needed: ???
model:
  inner: ${width}
  beside: ${.inner}
  title: ${name}_${width}x${sizes[0]}
  picked: ${${which}}
  escaped: \\${width}
  chosen: ${oc.select:absent,7}
  decoded: ${oc.decode:'[1, 2.0, null]'}
  names: ${oc.dict.keys:other}
other: {a: 1, b: 2}
alias: ${other}
"""
START = "from omegaconf import OmegaConf, DictConfig, ListConfig, MISSING, II, open_dict\n"
LOADED = START + "c = OmegaConf.load('c.yaml')\n"
PARTS = """
class Part:
    def __init__(self, *args, **kwargs):
        self.args, self.kwargs = args, kwargs
    @classmethod
    def made(cls, n):
        return cls(n + 1)
"""
INSTANTIATE = (
    START
    + """
from hydra.utils import instantiate, get_class
c = OmegaConf.create({'n': 2, 'top': {'_target_': 'parts.Part', '_args_': [1], 'n': '${n}',
    'inner': {'_target_': 'parts.Part.made', 'n': '${..n}'}, 'table': {'a': [1], 'b': 2},
    'many': [{'_target_': 'builtins.int', '_args_': ['4']}]}})
"""
)
CASES = {
    "resolved": LOADED + "out = OmegaConf.to_container(c, resolve=True)",
    "unresolved": LOADED + "out = OmegaConf.to_container(c)",
    "reading": LOADED
    + """
from collections.abc import Mapping, Sequence
out = (c.model.inner, c['alias'].b, c.get('absent', 3), 'needed' in c, 'width' in c, len(c.other),
       list(c.sizes[:2]), dict(**c.alias), hasattr(c, 'absent'), isinstance(c, dict),
       isinstance(c, Mapping), isinstance(c.sizes, Sequence), isinstance(c.sizes, ListConfig),
       list([0] + c.sizes[:1] + [2]), c.sizes[:2] == [1, 64], OmegaConf.select(c, 'sizes.2.deep'),
       OmegaConf.is_missing(c, 'needed'), list(c.other.items()), c.sizes[-1].deep, bool(c.other))
""",
    "changing": LOADED
    + """
with open_dict(c):
    c.width = 8
    c.extra = {'x': '${width}'}
c.sizes.append(5)
other = c.pop('other')
del c['alias'], c.model.names
OmegaConf.update(c, 'model.new.key', 3)
c.extra.update({'y': 1})
extra = OmegaConf.to_container(c.extra, resolve=True)
out = c.model.beside, extra, len(c.sizes), other.a, c.model.new.key
""",
    "resolve in place": LOADED
    + "del c.model.decoded\nOmegaConf.resolve(c.model)\nc.width = 1\nout = c.model.beside",
    "merging": LOADED
    + """
words = ['width=8', 'model.list=[1, 2]', 'alias.c=3', 'name=1e-2', 'needed=x']
m = OmegaConf.merge(c, {'rate': '???', 'other': {'a': 5}}, OmegaConf.from_dotlist(words))
out = OmegaConf.to_container(m, resolve=True), c.width
""",
    "resolvers": START
    + """
OmegaConf.register_new_resolver('times', lambda a, b: a * b, replace=True)
OmegaConf.register_new_resolver('eval', eval, replace=True)
c = OmegaConf.create('{n: 3, a: "${times:${n}, 2}", '
    'b: "${eval:\\'${a} // 2 + 1\\'}", c: "${eval:${n}*3}"}')
out = c.a, c.b, c.c
""",
    "structured": START
    + """
from dataclasses import dataclass, field
from enum import Enum
from typing import Dict, List, Optional
class Kind(Enum):
    A = 1
    B = 2
@dataclass
class Model:
    width: int = MISSING
    rate: float = 1
    twin: int = II('model.width')
@dataclass
class Config:
    model: Model = field(default_factory=Model)
    other: Optional[Model] = None
    sizes: List[int] = field(default_factory=lambda: [1])
    parts: Dict[str, Model] = field(default_factory=dict)
    kind: Kind = Kind.A
    name: str = 'a'
c = OmegaConf.merge(OmegaConf.structured(Config), {'model': {'width': '8'}, 'sizes': ['2'],
    'name': 3, 'kind': 'B', 'other': {'width': 1}, 'parts': {'p': {'width': 2}}})
o = OmegaConf.to_object(c)
out = (c.model.twin, c.model.rate, list(c.sizes), c.name, c.kind is Kind.B, c.other.rate,
       c.parts.p.rate, isinstance(o.model, Model), o.sizes)
""",
    "instantiate": INSTANTIATE
    + """
p = instantiate(c.top, n=5, table={'b': 3}, given=get_class('parts.Part')(9))
k = p.kwargs
out = (p.args, list(k), k['n'], k['inner'].args, k['table'].b, list(k['table'].a), list(k['many']),
       k['given'].args, isinstance(k['table'], DictConfig), c.top.n, instantiate(None))
""",
    "instantiate options": INSTANTIATE
    + """
later = instantiate(c.top, _partial_=True)
flat = instantiate(c.top, 7, _recursive_=False)
plain = instantiate(c.top, _convert_='all').kwargs
out = (later(2, n=3).args, flat.args, flat.kwargs['inner'].n,
       instantiate(flat.kwargs['inner']).args,
       plain['table'], plain['many'], instantiate({'_target_': 'parts.Part', 'a': 1}).kwargs)
""",
}


@pytest.mark.parametrize("name", CASES)
def test_as_the_real_library(tmp_path, name):
    assert_agree(tmp_path, {"c.yaml": CONFIG, "parts.py": PARTS, "main.py": CASES[name]})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: ${b}\nb: ${a}", "refers to itself"),
        ("a: ${absent}", "names a key that has no value"),
        ("a: ${own:1}", "the resolver `own` is not followed"),
        ("a: ${b", "cannot be parsed"),
        ("a: ???", "`a` has no value"),
    ],
)
def test_what_cannot_be_resolved_says_why(tmp_path, text, said):
    write(tmp_path, {"c.yaml": text, "main.py": LOADED + "out = c.a"})
    assert said in inferred(tmp_path).loss.detail


def test_an_unknown_config_may_change_any_key(tmp_path):
    source = "m = OmegaConf.merge(c, OmegaConf.load('absent.yaml'), {'name': 1})\n"
    write(tmp_path, {"c.yaml": CONFIG, "main.py": LOADED + source + "out = m.width, m.name"})
    width, name = inferred(tmp_path)
    assert (width.loss.detail, name) == ("absent.yaml does not exist", 1)
