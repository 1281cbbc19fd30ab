"""Adding options to an `argparse` parser, and reading them back."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings.analysis import Place
from shapecheck.interpreter.flow.conditions import is_present, settle
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.objects import calls, forgetting, mappings
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    OPEN,
    ClassValue,
    DictValue,
    FunctionValue,
    Instance,
    Items,
    Keywords,
    ListValue,
    Role,
    Value,
)
from shapecheck.interpreter.values.table import native
from shapecheck.readers.options import Option
from shapecheck.tensors.unknowns import Many, Unknown

SUPPRESS = "==SUPPRESS=="
DEFAULT_PLACE = "<place>"  # an action's cell for the call that gave its default

_FIELDS = {
    **dict.fromkeys(("nargs", "const", "default", "type", "choices", "help", "metavar")),
    "required": False,
}
_KINDS: dict[str | None, tuple[str, Keywords]] = {
    None: ("_StoreAction", {}),
    "store": ("_StoreAction", {}),
    "store_const": ("_StoreConstAction", {"nargs": 0}),
    "store_true": ("_StoreTrueAction", {"nargs": 0, "const": True, "default": False}),
    "store_false": ("_StoreFalseAction", {"nargs": 0, "const": False, "default": True}),
    "append": ("_AppendAction", {}),
    "append_const": ("_AppendConstAction", {"nargs": 0}),
    "extend": ("_ExtendAction", {}),
    "count": ("_CountAction", {"nargs": 0}),
    "help": ("_HelpAction", {"nargs": 0, "default": SUPPRESS}),
    "version": ("_VersionAction", {"nargs": 0, "default": SUPPRESS}),
}


class Action(NamedTuple):
    instance: Instance
    dest: str
    option: Option

    @property
    def name(self) -> str:
        return "/".join(self.option.flags) or self.dest


def field(frame: Frame, owner: Value, name: str) -> Value:
    if type(owner) is not Instance or name not in owner.cells:
        return Unknown()
    return settle(frame.run, owner.cells[name])


def listed(frame: Frame, owner: Value, name: str) -> Items:
    value = field(frame, owner, name)
    return value.items if type(value) is ListValue else value if type(value) is tuple else (Many(),)


def registered(frame: Frame, container: Value, registry: str, key: Value) -> Value:
    table = field(frame, container, "_registries")
    return table.cells.get((registry, key), key) if type(table) is DictValue else key


def actions_of(frame: Frame, parser: Value) -> tuple[list[Action], bool]:
    """The actions that are known, and whether there may be others."""
    actions, is_open = [], False
    for instance in listed(frame, parser, "_actions"):
        flags = listed(frame, instance, "option_strings")
        dest, nargs = field(frame, instance, "dest"), field(frame, instance, "nargs")
        is_known = all(type(text) is str for text in (dest, *flags))
        if is_known and (nargs is None or type(nargs) in (int, str)):
            actions.append(Action(instance, dest, Option(flags, nargs)))
        else:
            is_open = True
    return actions, is_open


@native("_shapecheck.add_argument", takes_runs=True)
def _add_argument(frame: Frame, container: Value, /, *names: Value, **options: Value) -> Value:
    run = frame.run
    prefixes = field(frame, container, "prefix_chars")
    defaults = field(frame, container, "_defaults")
    names = tuple(settle(run, name) for name in names)
    if (
        all(type(text) is str and text for text in (prefixes, *names))
        and (names or "dest" in options)
        and type(defaults) is DictValue
        and OPEN not in options
        and all(map(is_present, options.values()))
    ):
        flags = names if names and names[0][0] in prefixes else ()
        options["dest"] = options.get("dest") or _dest(names, prefixes)
        if "default" not in options:
            general = field(frame, container, "argument_default")
            default = mappings.lookup(frame, defaults, options["dest"], general)
            if default is not None or options["dest"] in defaults.cells:
                options["default"] = default
        if not flags:
            options["required"] = options.get("nargs") not in ("?", "*", "...")
        action = _new_action(frame, container, flags, options)
        _note_place(frame, action)
        if field(frame, container, "conflict_handler") == "resolve":
            _take_flags(frame, container, flags)
    else:
        action = Unknown()
    for name in ("_actions", "_group_actions"):
        if type(actions := field(frame, container, name)) is ListValue:
            run.heap.set_items(actions, (*actions.items, action))
    return action


def _dest(names: Items, prefixes: str) -> str:
    long = (name for name in names if len(name) > 1 and name[1] in prefixes)
    is_flag = names[0][0] in prefixes
    return str(next(long, names[0]).lstrip(prefixes).replace("-", "_") if is_flag else names[0])


def _new_action(frame: Frame, container: Value, flags: Items, options: Keywords) -> Value:
    run = frame.run
    kind = settle(run, options.pop("action", None))
    kind = registered(frame, container, "action", kind) if type(kind) is str else kind
    options["option_strings"] = run.heap.new_list(flags)
    if type(kind) is FunctionValue or (type(kind) is ClassValue and not kind.is_open):
        return calls.call(frame, kind, [], options)
    if (kind is None or type(kind) is str) and kind in _KINDS:
        name, fields = _KINDS[kind]
    else:
        name, fields = "_UnknownAction", {"nargs": "*", "default": Unknown()}
    cells = run.heap.new_cells(Role.CONTENTS, {**_FIELDS, **fields, **options})
    return Instance(library.resolve(run, f"argparse.{name}"), cells)


def _take_flags(frame: Frame, container: Value, flags: Items) -> None:
    """An earlier action loses these flags, and goes if it has no others."""
    heap, every = frame.run.heap, field(frame, container, "_actions")
    for action in actions_of(frame, container)[0]:
        kept = tuple(flag for flag in action.option.flags if flag not in flags)
        if kept != action.option.flags:
            heap.write(action.instance.cells, "option_strings", heap.new_list(kept))
            if not kept and type(every) is ListValue:
                heap.set_items(every, tuple(a for a in every.items if a is not action.instance))


def _note_place(frame: Frame, action: Value) -> None:
    site, visible = frame.site, frame.visible
    if type(action) is Instance and site and visible:
        is_own = frame.run.loader.is_own(visible.module.source)
        place = Place(site[0], node=site[1]) if is_own else None
        frame.run.heap.write(action.cells, DEFAULT_PLACE, place)


@native("_shapecheck.set_defaults", takes_runs=True)
def _set_defaults(frame: Frame, container: Value, /, **defaults: Value) -> None:
    run, table = frame.run, field(frame, container, "_defaults")
    if type(table) is not DictValue:
        forgetting.forget(run, container)
        return
    mappings.update(frame, table, run.heap.new_dict(defaults))
    for action in actions_of(frame, container)[0]:
        if action.dest in defaults or OPEN in defaults:
            value = defaults.get(action.dest, defaults.get(OPEN))
            run.heap.write(
                action.instance.cells, "default", value if is_present(value) else Unknown()
            )
            _note_place(frame, action.instance)
