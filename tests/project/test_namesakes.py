import pytest

WIDTH = "WIDTH = 3\n"
USE = "import torch\n{}\ntorch.ones(WIDTH) + torch.ones(4)\n"


def is_reported(command):
    return "train.py:3:1: SHP" in command("--format", "concise", "train.py")[1]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("tqdm.py", "from tqdm import WIDTH"),
        ("code.py", "import code; WIDTH = code.WIDTH"),
        ("PIL/__init__.py", "from PIL import *"),
        ("src/PIL/__init__.py", "from PIL import WIDTH"),
        ("PIL/sizes.py", "from PIL.sizes import WIDTH"),
        ("PIL/sizes.py", "from PIL import sizes; WIDTH = sizes.WIDTH"),
        ("PIL/sizes.py", "import PIL.sizes; WIDTH = PIL.sizes.WIDTH"),
    ],
)
def test_the_projects_own_module_wins(project, command, path, line):
    project({path: WIDTH, "train.py": USE.format(line)})
    assert is_reported(command)


def test_a_checkout_wins_over_the_modelled_part_of_its_library(project, command):
    line = "from torchvision import transforms; WIDTH = transforms.WIDTH"
    files = {"torchvision/__init__.py": "", "torchvision/transforms.py": WIDTH}
    project({**files, "train.py": USE.format(line)})
    assert is_reported(command)


@pytest.mark.parametrize("path", ["tqdm/notes.py", "tqdm/tqdm.py", "src/tqdm.py", "torch/ones.py"])
def test_the_library_is_meant_where_the_namesake_cannot_be(project, command, path):
    line = "from tqdm import tqdm; (WIDTH,) = tqdm([3])"
    project({path: "", "train.py": USE.format(line)})
    assert is_reported(command)


def test_a_copy_of_the_hubs_client_is_still_modelled(project, command):
    copy = "def strict(cls):\n    return VALIDATORS[cls](cls)\n"
    config = (
        "from huggingface_hub.dataclasses import strict\n@strict\nclass Config:\n    width = 3\n"
    )
    files = {"huggingface_hub/__init__.py": "", "huggingface_hub/dataclasses.py": copy}
    line = "from config import Config; WIDTH = Config().width"
    project({**files, "config.py": config, "train.py": USE.format(line)})
    assert is_reported(command)


LAZY_PACKAGE = """import os
from typing import TYPE_CHECKING

if TYPE_CHECKING or os.getenv("SLOW_IMPORT", "no") == "yes":
    from .sizes import WIDTH
"""


def test_a_lazy_package_may_also_import_at_once_on_request(project, command):
    files = {"lazy/__init__.py": LAZY_PACKAGE, "lazy/sizes.py": WIDTH}
    project({**files, "train.py": USE.format("from lazy import WIDTH")})
    assert is_reported(command)
