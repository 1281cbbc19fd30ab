from typing import Any

import _shapecheck


class Namespace:
    """`globals()` or `vars(module)`. It evaluates only the names that are read."""

    def __init__(self, module: Any) -> None:
        self._module = module

    def __getitem__(self, name: Any) -> Any:
        return getattr(self._module, name)

    def get(self, name: Any, default: Any = None) -> Any:
        return getattr(self._module, name, default)

    def __contains__(self, name: Any) -> Any:
        return hasattr(self._module, name)

    def __setitem__(self, name: Any, value: Any) -> None:
        setattr(self._module, name, value)

    def __delitem__(self, name: Any) -> None:
        self[name] = _shapecheck.unknown()

    def pop(self, name: Any, *default: Any) -> Any:
        del self[name]
        return _shapecheck.unknown()

    def setdefault(self, name: Any, default: Any = None) -> Any:
        if name not in self:
            self[name] = default
        return self[name]

    def update(self, other: Any = (), /, **more: Any) -> None:
        for name, value in dict(other, **more).items():
            self[name] = value

    def __len__(self) -> Any:
        return _shapecheck.unknown_size()

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return _shapecheck.module_names(self._module)

    def items(self) -> Any:
        return _shapecheck.module_items(self._module)

    def values(self) -> Any:
        return [value for _, value in self.items()]

    def copy(self) -> Any:
        return dict(self.items())
