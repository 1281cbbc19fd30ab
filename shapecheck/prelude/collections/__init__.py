"""collections.defaultdict."""

from typing import Any


class defaultdict(dict[Any, Any]):
    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __getitem__(self, key: Any) -> Any:
        return self.setdefault(key, self.default_factory())
