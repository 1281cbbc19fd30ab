"""contextlib.nullcontext. Any other manager from contextlib may swallow an error."""

from typing import Any


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *exception: Any) -> None:
        pass
