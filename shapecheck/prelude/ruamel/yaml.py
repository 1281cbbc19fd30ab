"""ruamel.yaml's loader."""

from typing import Any

import _shapecheck


class YAML:
    def __init__(self, *, typ: Any = None, pure: Any = False, **options: Any) -> None:
        self.typ = typ

    def load(self, stream: Any) -> Any:
        return _shapecheck.unknown() if self.typ == "base" else _shapecheck.load_yaml_1_2(stream)

    def dump(self, data: Any, stream: Any = None, **options: Any) -> None:
        _shapecheck.note_written(stream)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()
