"""rootutils, by which a script finds its project's folder."""

import os
import sys
from pathlib import Path
from typing import Any

import _shapecheck

_INDICATORS = (".project-root", "setup.cfg", "setup.py", ".git", "pyproject.toml")


def find_root(search_from: Any = ".", indicator: Any = _INDICATORS) -> Any:
    start = Path(search_from).resolve()
    names = [indicator] if isinstance(indicator, str) else indicator
    for folder in (start, *start.parents):
        if any(_shapecheck.path_kind(folder / name) for name in names):
            return folder
    return _shapecheck.lost("missing-file", "the project's root is not found")


def set_root(
    path: Any,
    project_root_env_var: bool = True,
    dotenv: bool = True,
    pythonpath: bool = False,
    cwd: bool = False,
) -> None:
    if pythonpath:
        sys.path.insert(0, str(path))
    if cwd:
        os.chdir(path)
    if project_root_env_var:
        os.environ["PROJECT_ROOT"] = str(path)


def setup_root(search_from: Any, indicator: Any = _INDICATORS, *args: Any, **options: Any) -> Any:
    path = find_root(search_from, indicator)
    set_root(path, *args, **options)
    return path
