"""The containers of `collections` that are not built in."""

from typing import Any

import _shapecheck


class defaultdict(dict[Any, Any]):
    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __getitem__(self, key: Any) -> Any:
        return self.setdefault(key, self.default_factory())


class deque(list[Any]):
    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, item: Any) -> None:
        self.extend((item,))

    def appendleft(self, item: Any) -> None:
        self.extendleft((item,))

    def extend(self, items: Any) -> None:
        _shapecheck.keep_last(self, (*self, *items), self.maxlen)

    def extendleft(self, items: Any) -> None:
        self.reverse()
        self.extend(items)
        self.reverse()

    def popleft(self) -> Any:
        return self.pop(0)

    def rotate(self, n: int = 1) -> None:
        _shapecheck.forget(self)

    def copy(self) -> Any:
        return deque(self, self.maxlen)
