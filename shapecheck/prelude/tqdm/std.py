from typing import Any, Self

import _shapecheck


class tqdm:
    def __init__(self, iterable: Any = None, *args: Any, **kwargs: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Any:
        return iter(self.iterable)

    def __len__(self) -> int:
        return _shapecheck.unknown_size() if self.iterable is None else len(self.iterable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    def update(self, *args: Any, **kwargs: Any) -> None:
        pass

    close = refresh = reset = set_description = set_description_str = update
    set_postfix = set_postfix_str = update


def trange(*args: int, **kwargs: Any) -> tqdm:
    return tqdm(range(*args))
