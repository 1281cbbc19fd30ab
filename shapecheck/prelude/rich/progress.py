from typing import Any


def track(sequence: Any, *args: Any, **options: Any) -> Any:
    return iter(sequence)
