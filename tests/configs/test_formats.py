"""Each format reads as its real parser reads it."""

import pytest
from config_runs import assert_agree, inferred, interpreted, write

from shapecheck.readers import documents
from shapecheck.readers.errors import ReadError
from shapecheck.readers.yaml_documents import parse_yaml

YAML = """\
base: &base {width: 64, rate: 1e-3, decay: 1.0e-3, on: yes, nothing: ~, count: 1_000}
model:
  <<: *base
  width: 0x20
  name: "12"
  sizes: [1, 2, {deep: [3]}]
  text: |
    größe
3: three
"""
INI = """\
[DEFAULT]
depth = 3
[model]
Width = 64
path: runs/%(depth)s
flag = yes
"""
TOML = (
    'top = 1\n[model]\nwidth = 64  # wide\nsizes = [1, 2]\n[[stage]]\nn = 1\n[[stage]]\nn = "b"\n'
)
JSON = '{"a": 1, "b": {"c": [1.5, null, "x\\"y"], "c2": true}, "a": 2}'

CASES = {
    "safe_load": "import yaml\nwith open('c.yaml', encoding='utf-8') as f: out = yaml.safe_load(f)",
    "text": "import yaml, pathlib\n"
    "out = yaml.load(pathlib.Path('c.yaml').read_text('utf-8'), Loader=yaml.FullLoader)",
    "bytes": "import yaml\nout = yaml.full_load(open('c.yaml', 'rb').read())",
    "tuple": "import yaml\nout = yaml.full_load('a: !!python/tuple [1, 2]')",
    "strings": "import yaml\nout = yaml.load('a: [1, no]', yaml.BaseLoader)",
    "several": "import yaml\nout = list(yaml.safe_load_all('a: 1\\n---\\nb: 2'))",
    "shared": "import yaml\nout = yaml.safe_load('a: &x [1]\\nb: *x')\nout['a'].append(2)",
    "ruamel": "from ruamel.yaml import YAML\nfrom pathlib import Path\n"
    "out = YAML(typ='safe').load(Path('c.yaml'))",
    "json": "import json\nout = json.load(open('c.json'))",
    "json hook": "import json, types\n"
    "out = json.load(open('c.json'), object_hook=lambda d: types.SimpleNamespace(**d)).b.c",
    "toml": "import tomllib\nwith open('c.toml', 'rb') as f: out = tomllib.load(f)",
    "ini": """
import configparser
c = configparser.ConfigParser()
c.read('c.ini')
m = c['model']
out = (c.getint('model', 'width'), m['path'], m.getboolean('flag'), m.getint('absent', 7),
       dict(m), c.items('model'), c.sections(), 'depth' in m)
""",
    "literal": """
from ast import literal_eval
def read(text):
    try:
        return literal_eval(text)
    except (SyntaxError, ValueError):
        return text
out = [read(text) for text in ('1e-3', '(1, [2])', 'name', 'a b', 'None', "{'a': -1}")]
""",
    "eval": "n = 3\ndef f(k): return eval('k * n')\n"
    "out = f(2), eval(' [n, 2] '), eval('a', {'a': 1})",
    "name of a module": "out = 'models.{}.net{:.1f}'.format('a', 2)",
    "eval text": "out = eval('\"a\"')",
    "exec": "width = 1\ndepth = 5\nexec(open('c.py').read())\nout = width, depth, sizes",
    "exec in a table": "out = {}\nexec(open('c.py').read(), {}, out)",
    "exec in a function": "n = 1\ndef f():\n    exec('n = 2')\n    return n\nout = f(), n",
    "runpy": "import runpy\nout = runpy.run_path('c.py')['sizes']",
    "own attributes": """
import json
class AttrDict(dict):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.__dict__ = self
h = AttrDict(json.loads(open('c.json').read()))
h.extra = 4
out = h.a, h['extra'], h.get('b')
""",
    "missing keys": """
class NoneDict(dict):
    def __missing__(self, key):
        return None
out = NoneDict(a=1)['a'], NoneDict(a=1)['b']
""",
}
FILES = {
    "c.yaml": YAML,
    "c.json": JSON,
    "c.toml": TOML,
    "c.ini": INI,
    "c.py": "width = 64\nsizes = [width * 2, dict(a=3)]\n",
}


@pytest.mark.parametrize("name", CASES)
def test_as_the_real_parser(tmp_path, name):
    assert_agree(tmp_path, {**FILES, "main.py": CASES[name]})


@pytest.mark.parametrize("name", ["safe_load", "text", "json", "toml", "ini", "exec"])
def test_a_bom_and_crlf_change_nothing(tmp_path, name):
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in FILES.items()}
    write(tmp_path / "clean", {**FILES, "main.py": CASES[name]})
    write(tmp_path / "saved", {**saved, "main.py": CASES[name]})
    assert inferred(tmp_path / "saved") == inferred(tmp_path / "clean") is not None


@pytest.mark.parametrize(
    ("name", "path", "text", "said"),
    [
        ("safe_load", "c.yaml", "a: 1\nb: 2\n c: 3\n", "c.yaml:3 is not valid YAML"),
        ("json", "c.json", '{"a": 1,\n}', "is not valid JSON"),
        ("toml", "c.toml", "a = 1\nb = = 2\n", "c.toml:2 is not valid TOML"),
        ("ini", "c.ini", "\nwidth = 1\n", "c.ini:2 is not a valid INI file"),
        ("exec", "c.py", "a = 1\nb = (\n", "c.py:2 is not valid Python"),
    ],
)
def test_a_broken_config_ends_its_run_and_is_named(tmp_path, name, path, text, said):
    write(tmp_path, {path: text, "main.py": CASES[name]})
    assert said in interpreted(tmp_path).run.progress.stopped_by.detail


def test_a_missing_config_is_unknown_and_says_why(tmp_path):
    write(tmp_path, {"main.py": CASES["safe_load"]})
    assert inferred(tmp_path).loss.detail == "c.yaml does not exist"


def test_a_tag_builds_nothing(tmp_path):
    text = "a: !!python/object/apply:os.mkdir [made]\nb: 2"
    write(tmp_path, {"c.yaml": text, "main.py": CASES["text"]})
    out = inferred(tmp_path)
    assert out["b"] == 2
    assert "c.yaml:1 has the tag" in out["a"].loss.detail
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "limit of 100,000 values",
        ),
        ("[" * 100 + "]" * 100, "limit of 64"),
        (
            "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)),
            "limit of 64",
        ),
        ("a: &a [*a]", "within its own anchor"),
    ],
    ids=["aliases", "nesting", "nesting by aliases", "circle"],
)
def test_yaml_meets_its_limits(text, said):
    with pytest.raises(ReadError, match=said):
        parse_yaml(text, None)


@pytest.mark.parametrize(
    ("parse", "text", "keys", "written"),
    [
        (parse_yaml, YAML, ("model", "width"), "0x20"),
        (parse_yaml, YAML, ("model", "count"), "1_000"),
        (documents.parse_json, JSON, ("b", "c2"), "true"),
        (documents.parse_json, JSON, ("a",), "2"),
        (documents.parse_toml, TOML, ("model", "width"), "64"),
        (documents.parse_toml, TOML, ("stage", 1, "n"), '"b"'),
        (documents.parse_ini, INI, ("model", "Width"), "64"),
    ],
)
def test_a_value_knows_its_place(parse, text, keys, written):
    leaf = parse(text, "file")
    for key in keys:
        leaf = leaf[key]
    line = text.split("\n")[leaf.place.line - 1]
    assert line[leaf.place.column - 1 :][: leaf.place.length] == written
