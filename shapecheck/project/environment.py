"""Where an environment's packages are. Its Python is never started, nor its .pth code run."""

from __future__ import annotations

import os
import re
import shutil
import site
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from shapecheck.project.files import absolute
from shapecheck.project.search import SearchSettings
from shapecheck.project.settings import Settings, SettingsError, resolved

_SITE_FOLDERS = (
    "lib/{}/site-packages",
    "lib64/{}/site-packages",
    "local/lib/{}/dist-packages",
    "lib/python3/dist-packages",
    "Lib/site-packages",
)
_EDITABLE_MAPPING = re.compile(r"^MAPPING\b.*?= (\{.*\})$", re.MULTILINE)
_IMPORTED_HOOK = re.compile(r"^import (_\w+)$", re.MULTILINE)
_REDIRECTION = re.compile(r"^F\.map_module(\(.*\))$", re.MULTILINE)


def search_settings(settings: Settings) -> SearchSettings:
    sites = [*dict.fromkeys(folder.resolve() for folder in _site_folders(settings))]
    explicit = [Path(each) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    installed = [*explicit, *(folder for each in sites for folder in (each, *_pth_entries(each)))]
    return SearchSettings(
        root=resolved(settings),
        src=tuple(resolved(settings, folder) for folder in settings.src),
        installed=tuple(map(absolute, installed)),
        editable=tuple(pair for folder in sites for pair in _editable_packages(folder)),
    )


def _site_folders(settings: Settings) -> list[Path]:
    if settings.python is not None:
        return _named_environment(settings, settings.python)
    local = resolved(settings, ".venv")
    ours = sys.prefix if os.environ.get("CONDA_DEFAULT_ENV") == "base" else None
    for prefix in (os.environ.get("VIRTUAL_ENV"), local, ours or os.environ.get("CONDA_PREFIX")):
        if prefix and prefix != sys.prefix and (folders := _under_prefix(Path(prefix))):
            return folders
        if prefix == sys.prefix:
            break
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder) for folder in (*user, *site.getsitepackages())]


def _named_environment(settings: Settings, name: str) -> list[Path]:
    path = Path(resolved(settings, name))
    if not path.exists():
        path = Path(shutil.which(name) or path)
    if not path.exists():
        raise SettingsError(f"the Python environment {name!r} does not exist")
    if path.name in ("site-packages", "dist-packages"):
        return [path]
    version = path.name if re.fullmatch(r"python3\.\d+t?", path.name) else "python3*"
    around = [path.parent.parent, path.parent, path.resolve().parent.parent]
    prefixes = [path] if path.is_dir() else around
    for prefix in prefixes:
        if folders := _under_prefix(prefix, version):
            return folders
    raise SettingsError(f"{name!r} is not a Python environment: it has no site-packages folder")


def _under_prefix(prefix: Path, version: str = "python3*") -> list[Path]:
    folders = [
        found for each in _SITE_FOLDERS for found in sorted(prefix.glob(each.format(version)))
    ]
    lines = (line.partition("=") for line in _text(prefix / "pyvenv.cfg").splitlines())
    venv = {key.strip(): value.strip() for key, _, value in lines}
    if folders and venv.get("include-system-site-packages") == "true" and "home" in venv:
        home, release = Path(venv["home"]), folders[0].parent.name
        patterns = [each.format(release) for each in _SITE_FOLDERS]
        folders += [base / each for base in (home.parent, home) for each in patterns]
    return [folder for folder in folders if folder.is_dir()]


def _pth_entries(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.glob("*.pth")):
        for line in _text(file).splitlines():
            if line.strip() and not line.startswith(("#", "import ", "import\t")):
                yield folder / line.rstrip()


def _editable_packages(folder: Path) -> Iterator[tuple[str, str]]:
    """setuptools, and hatch and PDM through `editables`, may install a hook that holds paths."""
    from ast import literal_eval

    tables = [
        table
        for file in sorted(folder.glob("__editable___*_finder.py"))
        for table in _EDITABLE_MAPPING.findall(_text(file))
    ]
    tables += [
        f"[{pair}]"
        for file in sorted(folder.glob("*.pth"))
        for hook in _IMPORTED_HOOK.findall(_text(file))
        for pair in _REDIRECTION.findall(_text(folder / f"{hook}.py"))
    ]
    for table in tables:
        with suppress(SyntaxError, ValueError, TypeError, AttributeError):
            for name, path in dict(literal_eval(table)).items():
                yield str(name), re.sub(r"([/\\]__init__)?\.py$", "", path)


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except OSError:
        return ""
