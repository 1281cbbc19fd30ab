"""What an import asks for, and where else it looks. A warm run loads this and no interpreter."""

from __future__ import annotations

from typing import NamedTuple


class Imported(NamedTuple):
    level: int
    module: str
    names: tuple[str, ...] = ()
    is_sure: bool = True


class AddedFolders(NamedTuple):
    """What a program has put on `sys.path`, by where it lies."""

    before_script: tuple[str, ...] = ()
    before_environment: tuple[str, ...] = ()
    last: tuple[str, ...] = ()


NO_FOLDERS = AddedFolders()
