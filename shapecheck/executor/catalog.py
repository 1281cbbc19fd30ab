"""The table from each operator and prelude class to the functions that draw samples for it."""

from __future__ import annotations

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable
from functools import cache

from shapecheck.executor.calls import Call
from shapecheck.executor.draw import Draw
from shapecheck.rules.registry import all_rules, spellings

Sampler = Callable[[Draw], Call]

PRIVATE = "_shapecheck."

_OPERATORS: dict[str, list[Sampler]] = {}
_PROGRAMS: dict[str, list[Sampler]] = {}
_ABSENT: dict[str, str] = {}
_PREFIXES = ("", "torch.", "Tensor.", "torch.nn.", "torch.nn.functional.")


def samples(names: str) -> Callable[[Sampler], Sampler]:
    """Register a function that draws one valid call, under names as `rule` takes them.

    Unless they have samples of their own, `add_`, `__add__` and `__iadd__` use those of `add`.
    """
    return _register(_OPERATORS, [full for name in names.split() for full in spellings(name)])


def programs(names: str) -> Callable[[Sampler], Sampler]:
    """Register a function that draws one valid `program`, under names such as `nn.Linear`."""
    full = [f"torch.{name}" if name.startswith("nn.") else name for name in names.split()]
    return _register(_PROGRAMS, full)


def is_present(library: str, covered: str) -> bool:
    """Ask this before registering samples that need a library, so that its absence is said."""
    if importlib.util.find_spec(library) is None:
        _ABSENT[library] = covered
    return library not in _ABSENT


def omissions() -> list[str]:
    _load()
    return [f"{name} is not installed, so not verified: {what}" for name, what in _ABSENT.items()]


def samplers_of(name: str) -> list[Sampler]:
    _load()
    if name in _PROGRAMS:
        return _PROGRAMS[name]
    owner, _, last = name.rpartition(".")
    stems = [last, last.removesuffix("_")]
    if last.startswith("__"):
        pure = last.replace("__i", "__", 1)
        stems += [pure, last.strip("_"), pure.strip("_")]
    return next(filter(None, (_OPERATORS.get(f"{owner}.{stem}") for stem in stems)), [])


def program_names() -> list[str]:
    _load()
    return sorted(_PROGRAMS)


def all_names() -> list[str]:
    """Everything to verify. The prelude's private rules are reached through its programs."""
    public = (name for name in all_rules() if not name.startswith(PRIVATE))
    return sorted({*public, *program_names()})


def names_matching(word: str) -> list[str]:
    """Every form of `mm`, `F.relu` or `nn.Linear`, or all that a module of samples covers."""
    _load()
    wanted = {prefix + word for prefix in _PREFIXES} | set(spellings(word))
    wanted |= {f"{name}_" for name in wanted} | {f"Tensor.__{word}__", f"Tensor.__i{word}__"}
    named = [name for name in all_names() if name in wanted]
    return named or [
        name
        for name in all_names()
        for modules in [{sampler.__module__ for sampler in samplers_of(name)}]
        if any(f".samples.{word.removesuffix('.py')}." in f"{module}." for module in modules)
    ]


def _register(table: dict[str, list[Sampler]], names: list[str]) -> Callable[[Sampler], Sampler]:
    def register(sampler: Sampler) -> Sampler:
        for name in names:
            table.setdefault(name, []).append(sampler)
        return sampler

    return register


@cache
def _load() -> None:
    package = importlib.import_module("shapecheck.executor.samples")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
