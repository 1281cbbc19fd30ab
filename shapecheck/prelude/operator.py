"""The getters of `operator`. Its arithmetic is built in."""

from typing import Any


def itemgetter(*keys: Any) -> Any:
    if len(keys) == 1:
        return lambda value: value[keys[0]]
    return lambda value: tuple(value[key] for key in keys)


def attrgetter(*paths: str) -> Any:
    def follow(value: Any, path: str) -> Any:
        for name in path.split("."):
            value = getattr(value, name)
        return value

    if len(paths) == 1:
        return lambda value: follow(value, paths[0])
    return lambda value: tuple(follow(value, path) for path in paths)
