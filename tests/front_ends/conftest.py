import shutil

import pytest
from front_ends.commands import run

MYPY_SETTINGS = """\
[tool.mypy]
plugins = ["shapecheck"]
ignore_missing_imports = true
no_site_packages = true
show_column_numbers = true
"""


@pytest.fixture(scope="session")
def warm_mypy_project(tmp_path_factory):
    """Checking the standard library's stubs takes seconds, so it is done once."""
    folder = tmp_path_factory.mktemp("mypy")
    (folder / "pyproject.toml").write_text(MYPY_SETTINGS)
    assert run(folder, "mypy", "-c", "pass").returncode == 0
    return folder


@pytest.fixture
def mypy_project(warm_mypy_project, tmp_path):
    return shutil.copytree(warm_mypy_project, tmp_path / "project")
