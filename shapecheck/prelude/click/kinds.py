"""The types of parameters."""

from typing import Any

import _shapecheck
from _options import among, cast, is_none, truth


class ParamType:
    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return value

    def fail(self, message: str, *args: Any) -> None:
        raise ValueError(message)


class Choice(ParamType):
    def __init__(self, choices: Any, case_sensitive: bool = True) -> None:
        self.choices, self.case_sensitive = choices, case_sensitive

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        spelt = {self._spelling(choice): choice for choice in self.choices}
        return spelt[among(self._spelling(value), spelt)]

    def _spelling(self, choice: Any) -> str:
        text = str(getattr(choice, "name", choice))
        return text if self.case_sensitive else text.lower()


class IntRange(ParamType):
    _number: Any = int

    def __init__(
        self,
        min: Any = None,
        max: Any = None,
        min_open: bool = False,
        max_open: bool = False,
        clamp: bool = False,
    ) -> None:
        self.min, self.max, self.clamp = min, max, clamp
        self.min_open, self.max_open = min_open, max_open

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number, low, high = cast(self._number, value), self.min, self.max
        if low is not None and (number <= low if self.min_open else number < low):
            return low + self.min_open if self.clamp else among(number, ())
        if high is not None and (number >= high if self.max_open else number > high):
            return high - self.max_open if self.clamp else among(number, ())
        return number


class FloatRange(IntRange):
    _number = float


class Path(ParamType):
    """A file that is missing here may exist where the job runs, so `exists` refuses nothing."""

    def __init__(self, *args: Any, path_type: Any = None, **checks: Any) -> None:
        self.path_type = path_type

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return value if is_none(self.path_type) else self.path_type(value)


class File(ParamType):
    def __init__(self, mode: str = "r", *args: Any, **options: Any) -> None:
        self.mode = mode

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return open(value, self.mode)  # noqa: PTH123


def converted(kind: Any, value: Any, param: Any, ctx: Any) -> Any:
    if not _shapecheck.is_known(value) or value is None:
        return value
    if not _shapecheck.is_known(kind):
        return kind(value)
    if isinstance(kind, ParamType):
        return kind.convert(value, param, ctx)
    return truth(value) if kind is bool and isinstance(value, str) else cast(kind, value)
