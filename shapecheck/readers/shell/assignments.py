"""Setting the shell's variables and arrays."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from shapecheck.readers.shell.arithmetic import calculate
from shapecheck.readers.shell.parameters import key_of
from shapecheck.readers.shell.state import OPEN
from shapecheck.readers.shell.texts import Text, after, known, plain, start_of, unknown
from shapecheck.readers.shell.words import MAX_ITEMS, Expander

if TYPE_CHECKING:
    from tree_sitter import Node

KINDS = ("variable_assignment", "variable_assignments", "declaration_command", "comment")

_TARGET = re.compile(r"(\w*)(?:\[([^\]]*)\])?(\+?)")
_KEY = re.compile(r"\[([^\]]*)\]=")


def declare(expander: Expander, node: Node) -> None:
    """Any statement that sets, exports or unsets variables."""
    state, source = expander.state, expander.source
    if node.type == "variable_assignment":
        _assign(expander, node)
    elif node.type in (*KINDS, "unset_command"):
        flags = [source.text(each) for each in node.children if not each.children]
        for child in node.named_children:
            name = target_of(expander, child)
            if child.type == "variable_assignment":
                _assign(expander, child)
                if "-i" in flags:
                    calculate(state, f"{name}={known(state.value(name))}")
            elif not name:
                state.is_blurred |= not source.text(child).startswith("-")
            elif node.type == "unset_command" or (
                "export" not in flags and name not in state.variables
            ):
                state.variables[name] = {}
                state.exported -= {name}
            if name and {"export", "-x"}.intersection(flags):
                state.exported |= {name}


def target_of(expander: Expander, node: Node) -> str:
    return re.split(r"\W", expander.source.text(node), maxsplit=1)[0]


def value_of(expander: Expander, assignment: Node) -> Text:
    value = assignment.child_by_field_name("value")
    return expander.text(value) if value else plain("")


def _assign(expander: Expander, node: Node) -> None:
    state, value = expander.state, node.child_by_field_name("value")
    target = _TARGET.match(expander.source.text(node))
    name, index, appends = target.groups() if target else ("", None, "")
    if value is not None and value.type == "array":
        items = dict(state.variables.get(name, {}) if appends else {})
        for word in expander.words(each for each in value.named_children if each.type != "comment"):
            if key := _KEY.match(start_of(word)):
                items[key[1]] = after(word, key.end())
            elif OPEN in items or known(word) is None:  # it may be any number of items
                items[OPEN if OPEN not in items else f"{OPEN}{len(items)}"] = word
            else:
                items[str(len(items))] = word
        too_long = len(items) > MAX_ITEMS
        state.variables[name] = {OPEN: unknown(is_spread=True)} if too_long else items
    elif index is None:
        state.set(name, (*(state.value(name) if appends else ()), *value_of(expander, node)))
    elif (at := key_of(state, name, index)) is None or appends:
        state.forget(name)
    else:
        state.variables[name] = {**state.variables.get(name, {}), at: value_of(expander, node)}
