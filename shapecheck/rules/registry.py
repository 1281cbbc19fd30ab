"""The table from each spelling of an operator to its rules."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any, Literal, TypeVar

Check = Callable[..., Any]
CheckT = TypeVar("CheckT", bound=Check)

_PREFIXES = {"F.": "torch.nn.functional.", "np.": "numpy."}


class Form(Enum):
    CALL = auto()
    ATTRIBUTE = auto()  # read without a call, as `x.T`
    IN_PLACE = auto()  # the result must fit the first operand, which is returned
    MUTATING = auto()  # the result becomes the first operand, as for `unsqueeze_`


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    check: Check
    form: Form
    out: Literal["exact", "castable"] | None


_RULES: dict[str, list[Rule]] = {}


def rule(
    names: str,
    *,
    inplace: bool = False,
    form: Form = Form.CALL,
    out: Literal["exact", "castable"] | None = None,
) -> Callable[[CheckT], CheckT]:
    """Register a function under several spellings, separated by spaces.

    A bare `mm` means both `torch.mm` and `Tensor.mm`, and a bare `__add__` the operator, whose
    rule gets its operands in source order even if the first is a number. Other names start with
    `torch.`, `Tensor.`, `F.`, `np.`, `ndarray.`, `einops.` or, for the prelude, `_shapecheck.`.
    `inplace` adds `Tensor.add_` or `Tensor.__iadd__`; `out` says which dtypes `out=` may have.
    Several rules under one name are overloads, of which the first to fit the arguments applies.
    """

    def register(check: CheckT) -> CheckT:
        for name in (full for short in names.split() for full in spellings(short)):
            _RULES.setdefault(name, []).append(Rule(name, check, form, out))
            if inplace and name.startswith("Tensor."):
                changed = name.replace(".__", ".__i") if name.endswith("__") else f"{name}_"
                _RULES.setdefault(changed, []).append(Rule(changed, check, Form.IN_PLACE, None))
        return check

    return register


def spellings(name: str) -> list[str]:
    if "." not in name:
        return [f"Tensor.{name}"] if name.startswith("__") else [f"torch.{name}", f"Tensor.{name}"]
    for short, full in _PREFIXES.items():
        if name.startswith(short):
            return [full + name.removeprefix(short)]
    return [name]


@cache
def all_rules() -> dict[str, list[Rule]]:
    package = importlib.import_module("shapecheck.rules")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    return _RULES
