"""A static shape checker and linter for PyTorch code.

The names in `__all__` are public; everything else in the package is internal.
"""

# Nothing is imported up here: `python -m shapecheck` runs this with the user's folder on the path.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from shapecheck.api import check_paths, check_source
    from shapecheck.findings.finding import Edit, Finding, Fix, Note
    from shapecheck.project.settings import Settings, SettingsError

__all__ = [
    "Edit",
    "Finding",
    "Fix",
    "Note",
    "Settings",
    "SettingsError",
    "check_paths",
    "check_source",
]

# Imported on first use, since every worker and every flake8 run imports this package.
_HOMES = {
    **dict.fromkeys(("Edit", "Finding", "Fix", "Note"), "shapecheck.findings.finding"),
    **dict.fromkeys(("Settings", "SettingsError"), "shapecheck.project.settings"),
    **dict.fromkeys(("check_paths", "check_source"), "shapecheck.api"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def plugin(version: str) -> object:
    """What mypy calls for `plugins = ["shapecheck"]`."""
    from importlib import import_module

    return import_module("shapecheck_plugin.mypy").plugin(version)
