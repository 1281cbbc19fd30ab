"""Blocks and decorators that change the default device, or switch gradients off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from shapecheck.interpreter import libraries
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import External, Instance, Value, queries
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import ANY_DEVICE
from shapecheck.tensors.dtypes import Device

_PLAIN_DECORATORS = frozenset(
    {"classmethod", "command", "main", "option", "property", "staticmethod", "wraps"}
)
_UNREAD_GENERATORS = ("builtins.autocast", "builtins.suppress")


@contextmanager
def within(run: Run, managers: Sequence[Value]) -> Iterator[None]:
    placing = run.placing
    before = placing.block_device, placing.gradients_hidden
    for manager in managers:
        if type(manager) is Device:
            placing.block_device = (
                manager if sum(type(m) is Device for m in managers) == 1 else ANY_DEVICE
            )
        elif not _is_known(manager):
            placing.block_device = ANY_DEVICE
            placing.gradients_hidden += 1
        elif type(manager) is External and ("grad" in manager.path or "inference" in manager.path):
            placing.gradients_hidden += 1
    try:
        yield
    finally:
        placing.block_device, placing.gradients_hidden = before


def _is_known(manager: Value) -> bool:
    if type(manager) is External:
        return libraries.is_modelled(manager.path) and manager.path not in _UNREAD_GENERATORS
    return type(manager) is Instance and not manager.cls.is_open


def may_hide_gradients(function: nodes.Function) -> bool:
    """A generator is run at once, but really runs in the mode of whoever consumes it."""
    names = map(queries.last_name, function.decorators)
    return function.is_generator or not _PLAIN_DECORATORS.issuperset(names)
