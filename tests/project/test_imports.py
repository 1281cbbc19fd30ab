from pathlib import Path

import pytest

from shapecheck import Settings, SettingsError
from shapecheck.project.checker import Checker
from shapecheck.project.environment import search_settings
from shapecheck.project.files import Sources
from shapecheck.project.loader import ProjectLoader
from shapecheck.project.relevance import files_without_tensors
from shapecheck.project.search import Finder
from shapecheck.project.snippets import snippet
from shapecheck.project.trees import Trees

SITE = "env/lib/python3.12/site-packages"
SCRIPT = "if __name__ == '__main__': pass"


def finder(root, entry, **settings):
    (root / SITE).mkdir(parents=True, exist_ok=True)
    search = search_settings(Settings(root=str(root), **{"python": "env", **settings}))
    return Finder(str(root / entry), search, Sources())


def resolve(root, entry, dotted, **settings):
    loader = ProjectLoader(finder(root, entry, **settings), Trees())
    first, *rest = dotted.lstrip(".").split(".")
    if level := len(dotted) - len(dotted.lstrip(".")):
        module, rest = loader.enclosing(loader.entry(), level), [first, *rest]
    else:
        module = loader.absolute(first, loader.entry())
    for name in rest:
        module = module and loader.child(module, name)
    return module and Path(module.path).relative_to(root).as_posix()


@pytest.mark.parametrize(
    ("files", "dotted", "expected"),
    [
        ("a/train.py a/model.py b/model.py model.py", "model", "a/model.py"),
        ("a/train.py b/model.py", "model", None),
        ("tools/train.py nets/model.py", "nets.model", "nets/model.py"),
        ("tests/test.py src/nets/__init__.py", "nets", "src/nets/__init__.py"),
        ("x/tests/test.py x/src/nets/__init__.py", "nets", "x/src/nets/__init__.py"),
        ("train.py model.py model/__init__.py", "model", "model/__init__.py"),
        ("train.py model.py", "Model", None),
        ("a/train.py a/ns/one.py ns/two.py", "ns.two", "ns/two.py"),
        (f"train.py data/x.csv {SITE}/data/__init__.py", "data", f"{SITE}/data/__init__.py"),
        (f"p/a.py p/__init__.py p/timm.py {SITE}/timm.py", "timm", f"{SITE}/timm.py"),
        (f"timm.py {SITE}/timm/__init__.py", "timm", f"{SITE}/timm/__init__.py"),
        ("p/train.py p/__init__.py p/model.py", "model", "p/model.py"),
        ("p/q/a.py p/__init__.py p/q/__init__.py p/b.py", "..b", "p/b.py"),
        ("nets/a.py nets/b.py", ".b", "nets/b.py"),
    ],
)
def test_layouts(project, files, dotted, expected):
    root = project(dict.fromkeys(files.split(), ""))
    assert resolve(root, files.split()[0], dotted) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [(SCRIPT, "p/utils.py"), (f"from . import b\n{SCRIPT}", "utils.py")]
)
def test_only_a_script_sees_its_siblings_first(project, text, expected):
    root = project({"p/a.py": text, "p/__init__.py": "", "p/utils.py": "", "utils.py": ""})
    assert resolve(root, "p/a.py", "utils") == expected


def test_the_src_setting(project):
    root = project({"train.py": "", "lib/model.py": ""})
    assert resolve(root, "train.py", "model") is None
    assert resolve(root, "train.py", "model", src=["lib"]) == "lib/model.py"


def test_editable_installs_are_read_and_not_run(project, tmp_path):
    mapping = {"mapped": str(tmp_path / "two" / "code")}
    root = project(
        {
            **dict.fromkeys(["train.py", "one/listed.py", "two/code/__init__.py"], ""),
            "env/bin/python": "",
            f"{SITE}/one.pth": f"import os; os.mkdir('ran')\n{tmp_path / 'one'}\n",
            f"{SITE}/__editable___two_1_0_finder.py": f"MAPPING: dict[str, str] = {mapping}\n",
        }
    )
    assert resolve(root, "train.py", "listed", python="env/bin/python") == "one/listed.py"
    assert resolve(root, "train.py", "mapped") == "two/code/__init__.py"
    assert not (root / "ran").exists()


def test_the_active_environment_is_the_default(project, monkeypatch):
    root = project({"train.py": "", f"{SITE}/only_there.py": ""})
    assert resolve(root, "train.py", "only_there", python=None) is None
    monkeypatch.setenv("VIRTUAL_ENV", str(root / "env"))
    assert resolve(root, "train.py", "only_there", python=None) == f"{SITE}/only_there.py"


@pytest.mark.parametrize("python", ["missing/python", "."])
def test_a_wrong_environment_is_an_error(project, python):
    with pytest.raises(SettingsError, match="environment"):
        finder(project({}), "train.py", python=python)


def test_a_module_that_does_not_parse_is_not_found(project):
    assert resolve(project({"train.py": "", "model.py": "def ("}), "train.py", "model") is None


def test_the_prelude_has_real_module_names():
    _, loader = snippet("")
    package = loader.prelude("torch.nn")
    module = loader.child(package, "module")
    assert (module.name, module.is_prelude, package.is_package) == ("torch.nn.module", True, True)
    assert loader.enclosing(module, 1) is loader.enclosing(package, 1) is package
    assert loader.enclosing(module, 3) is loader.prelude("torch.missing") is None


@pytest.mark.parametrize(
    ("text", "is_skipped"),
    [
        ("import os, plain\nos.getcwd().split('/')", True),
        ("import torch", False),
        ("def f():\n    from p import middle", False),
        ("def f(x):\n    return x.permute(1, 0).view(-1)", False),
        ("def f(:", False),
    ],
)
def test_only_files_that_cannot_reach_tensors_are_skipped(project, text, is_skipped):
    files = {
        "plain.py": "import a",
        "p/middle.py": "from .far import *",
        "p/far.py": "import torch",
    }
    root = project({"a.py": text, **files})
    assert bool(files_without_tensors(finder(root, "a.py"))) == is_skipped


def test_a_name_is_found_among_many_star_imports(project, command):
    families = [f"family_{number}" for number in range(20)]
    files = {f"zoo/{name}.py": "" for name in families}
    files["zoo/__init__.py"] = "".join(f"from .{name} import *\n" for name in families)
    files["zoo/family_7.py"] = "import torch\ndef tiny(): return torch.nn.Linear(3, 2)\n"
    project({**files, "train.py": "import torch, zoo\nzoo.tiny()(torch.ones(4))\n"})
    assert "train.py:2:1: SHP101" in command("--format", "concise", "train.py")[1]


def test_version_parsing_is_not_followed(project):
    root = project({"train.py": "", f"{SITE}/packaging/__init__.py": "def parse(text): ..."})
    (root / "train.py").write_text("import packaging, torch\npackaging.parse(torch.__version__)\n")
    checker = Checker(Settings(root=str(root), python="env"))
    assert list(checker.check([str(root / "train.py")]).consulted) == [str(root / "train.py")]
