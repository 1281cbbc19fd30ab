"""`os.environ`. It holds what the command and the code set, and may hold anything else."""

from typing import Any

import _shapecheck


class Environment:
    def __init__(self) -> None:
        self._set: dict[str, Any] = _shapecheck.command_variables()

    def _has(self, name: str) -> bool:
        is_set = name in self._set
        return bool(_shapecheck.is_known(is_set) and is_set)

    def __getitem__(self, name: str) -> Any:
        return self._set[name] if self._has(name) else _shapecheck.unset_variable(name)

    def get(self, key: str, default: Any = None) -> Any:
        is_set = key in self._set
        is_left = _shapecheck.is_known(is_set) and not is_set
        has_default = _shapecheck.is_known(default) and default is not None
        if is_left and has_default and _shapecheck.assume("unset-variable"):
            return default
        return self[key]

    def setdefault(self, key: str, value: Any) -> Any:
        self._set[key] = self.get(key, value)
        return self._set[key]

    def __setitem__(self, name: str, value: Any) -> None:
        self._set[name] = value

    def __delitem__(self, name: str) -> None:
        self._set.pop(name, None)

    def pop(self, key: str, default: Any = None) -> Any:
        value = self[key]
        del self[key]
        return value

    def clear(self) -> None:
        self._set.clear()

    def update(self, other: Any = (), /, **variables: Any) -> None:
        self._set.update(other, **variables)

    def __contains__(self, name: str) -> Any:
        return self._has(name) or _shapecheck.unset_variable(name, "in")

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


environ = Environment()
