from typing import Any


def BackgroundGenerator(generator: Any, max_prefetch: int = 1) -> Any:
    return iter(generator)
