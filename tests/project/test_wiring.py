"""Each project makes a layer of width 3 by an indirect route. Python and the checker must agree."""

import subprocess
import sys

import pytest
import torch

from shapecheck import Settings
from shapecheck.executor.projects import compare_imports
from shapecheck.project.checker import Checker

REGISTRY = """
class Registry:
    def __init__(self):
        self._found = {}
    def register(self):
        def add(cls):
            assert cls.__name__ not in self._found
            self._found[cls.__name__] = cls
            return cls
        return add
    def get(self, name):
        found = self._found.get(name)
        if found is None:
            raise KeyError(name)
        return found
NETS = Registry()
"""
NET = "class SmallNet:\n    width = 3\n"
REGISTERED = f"from registry import NETS\n@NETS.register()\n{NET}"
HERE = "os.path.dirname(os.path.abspath(__file__))"
PROJECTS = {
    "inserted folder": (
        f"sys.path.insert(0, os.path.join({HERE}, 'lib'))\nfrom net import SmallNet as Net",
        {"lib/net.py": NET, "net.py": NET.replace("3", "4")},
    ),
    "folder added by another file": (
        "import paths\nfrom net import SmallNet as Net",
        {
            "paths.py": "import sys\ndef add(p):\n    if p not in sys.path:\n"
            "        sys.path.insert(0, p)\nadd('lib')",
            "lib/net.py": NET,
        },
    ),
    "assigned path": (
        "sys.path = ['lib'] + sys.path\nfrom net import SmallNet as Net",
        {"lib/net.py": NET},
    ),
    "relative name": (
        "import nets\nNet = nets.find('small')",
        {
            "nets/__init__.py": "import importlib\ndef find(name):\n"
            "    return importlib.import_module('.' + name, __package__).SmallNet",
            "nets/small.py": NET,
        },
    ),
    "walk over a module": (
        "for name, value in importlib.import_module('nets.small').__dict__.items():\n"
        "    if name.lower() == 'smallnet' and issubclass(value, object):\n        Net = value",
        {"nets/small.py": f"import os\n{NET}def other(): pass"},
    ),
    "members": (
        "import net\nNet = dict(inspect.getmembers(net, inspect.isclass))['SmallNet']",
        {"net.py": NET},
    ),
    "first module that has it": (
        "import a, net\nfor module in (a, net):\n    Net = getattr(module, 'SmallNet', None)\n"
        "    if Net is not None:\n        break",
        {"a.py": "", "net.py": NET},
    ),
    "globals": ("from net import *\nNet = globals()['Small' + 'Net']", {"net.py": NET}),
    "own module": (f"{NET}Net = getattr(sys.modules[__name__], 'SmallNet')", {}),
    "file": (
        "spec = importlib.util.spec_from_file_location('x', 'lib/a-net.py')\n"
        "module = importlib.util.module_from_spec(spec)\nspec.loader.exec_module(module)\n"
        "Net = module.SmallNet",
        {"lib/a-net.py": NET},
    ),
    "listed plugins": (
        "import nets\nfrom registry import NETS\nNet = NETS.get('SmallNet')",
        {
            "registry.py": REGISTRY,
            "nets/__init__.py": f"import importlib, os\nfor f in os.listdir({HERE}):\n"
            "    if f.endswith('_net.py'):\n        importlib.import_module('nets.' + f[:-3])",
            "nets/small_net.py": REGISTERED,
        },
    ),
    "pkgutil": (
        "import nets\nfrom registry import NETS\n"
        "for _, name, _ in pkgutil.walk_packages(nets.__path__, 'nets.'):\n    __import__(name)\n"
        "Net = NETS.get('SmallNet')",
        {"registry.py": REGISTRY, "nets/deep/__init__.py": "", "nets/deep/small.py": REGISTERED},
    ),
    "subclass hook": (
        "import net\nfrom base import Base\nNet = Base.kinds['tiny']",
        {
            "base.py": "class Base:\n    kinds = {}\n    def __init_subclass__(cls, key):\n"
            "        Base.kinds[key] = cls",
            "net.py": "from base import Base\nclass Net(Base, key='tiny'):\n    width = 3",
        },
    ),
    "registered by the script": (
        f"{REGISTERED}Net = NETS.get('SmallNet')",
        {"registry.py": REGISTRY},
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_class_is_found(project, command, name):
    lines, files = PROJECTS[name]
    text = f"import importlib.util, inspect, os, pkgutil, sys\n{lines}\n"
    project({**files, "real.py": f"{text}assert Net.width == 3"})
    subprocess.run([sys.executable, "-BS", "real.py"], check=True)
    project({"train.py": f"{text}import torch\ntorch.ones(Net.width) + torch.ones(5)\n"})
    assert "(3,)" in command("--format", "concise", "train.py")[1]


def test_an_import_that_may_not_happen_leaves_its_changes_in_doubt(project, command):
    text = "import sys, torch, config\nif input():\n    import a\nelse:\n    import b\n"
    files = {f"{name}.py": f"import config\nconfig.W = {n}" for name, n in (("a", 3), ("b", 4))}
    use = "torch.ones(config.W) + torch.ones(3)\n"
    project({**files, "config.py": "W = 2", "train.py": text + use})
    assert "SHP" not in command("--format", "concise", "train.py")[1]


def test_a_walk_over_torch_nn_meets_the_real_names(project, command):
    layers = torch.nn.modules.__all__
    found = f"[name for name in vars(torch.nn) if name in {layers}]"
    project({"train.py": f"import torch\ntorch.ones(len({found})) + torch.ones(5)\n"})
    assert f"({len(set(layers))},)" in command("--format", "concise", "train.py")[1]


def test_generated_projects_agree_with_python():
    results = [compare_imports(str(seed)) for seed in range(20)]
    assert [complaint for _, complaint in results if complaint] == []
    assert sum(is_decided for is_decided, _ in results) >= 18


def test_data_sets_that_are_all_absent_do_not_hide_the_loop(project, command):
    head = "import torch\nfrom torch.utils.data import ConcatDataset, DataLoader\n"
    loop = "for batch in DataLoader(ConcatDataset([]), 8):\n    torch.ones(3) + torch.ones(4)\n"
    project({"train.py": head + loop})
    assert "train.py:4:5: SHP401" in command("--format", "concise", "train.py")[1]


def test_a_package_that_loads_lazily_is_not_run(project):
    start = "import sys\nfrom . import other\nsys.modules[__name__] = object()\n"
    files = {"big/__init__.py": start, "big/other.py": "", "train.py": "import big, torch\n"}
    script = str(project(files) / "train.py")
    assert "other.py" not in str(Checker(Settings()).check([script]).consulted)
