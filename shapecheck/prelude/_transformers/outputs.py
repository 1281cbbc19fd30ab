"""What a model returns: a dataclass that is also a dict and a tuple of its fields that are set."""

import dataclasses
from typing import Any

import _shapecheck


class ModelOutput(dict[Any, Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __post_init__(self: Any) -> None:
        for field in dataclasses.fields(self):
            if (value := getattr(self, field.name)) is not None:
                dict.__setitem__(self, field.name, value)

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key) if isinstance(key, str) else self.to_tuple()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, value)
        setattr(self, key, value)

    def __getattr__(self, name: str) -> Any:
        if name == "past_key_values":
            return self.cache
        raise AttributeError(name)

    def to_tuple(self) -> Any:
        return tuple(getattr(self, name) for name in self.keys())


class GenerateOutput:
    def __init__(self, sequences: Any) -> None:
        self.sequences = sequences

    def __getitem__(self, key: Any) -> Any:
        return self.sequences if key in ("sequences", 0) else _shapecheck.unknown()
