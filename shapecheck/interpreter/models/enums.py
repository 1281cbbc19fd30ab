"""Enums. A second name for a value is an alias, and no member of its own."""

from __future__ import annotations

from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Lazy,
    Native,
    Property,
    Role,
    Unbound,
    Value,
    is_constant,
    queries,
)
from shapecheck.interpreter.values.table import CLASSES
from shapecheck.tensors.unknowns import Many, Unknown

_CODE = FunctionValue | Lazy | Property | Unbound


def _enum_subclass(frame: Frame, cls: ClassValue) -> None:
    run = frame.run
    is_mixed = any(CLASSES[name] in cls.mro for name in ("str", "int", "IntEnum"))
    is_custom = any(
        type(cls.lookup(name)) is FunctionValue for name in ("__new__", "_generate_next_value_")
    )
    ignored = cls.cells.get("_ignore_", ())
    ignored = ignored.split() if type(ignored) is str else iteration.items_of(frame, ignored)
    named: dict[str, Value] = {}
    members: list[Value] = []
    values: list[Value] = []
    by_identity: dict[int, Value] = {}  # for `B = A`, where A is `auto()`
    for name, given in list(cls.cells.items()):
        if name.startswith("_") or name in ignored or isinstance(given, _CODE):
            continue
        is_automatic = type(given) is External and given.path == "enum.auto"
        value = _automatic(cls, name, values) if is_automatic else given
        value = Unknown() if is_custom else value
        member = next((old for old in named.values() if _holds(old, value)), None)
        member = by_identity.get(id(given), member)
        if member is None:
            cells = run.heap.new_cells(Role.CONTENTS, {"name": name, "value": value})
            member = Instance(cls, cells, value if is_mixed else None)
            is_sure = all(map(_is_distinct, (value, *values))) or not values
            if not is_sure:  # it may be an alias
                members.append(Many(any_of(run, [member]), conditional=True))
                member = Unknown()
            else:
                members.append(member)
        cls.cells[name] = named[name] = member
        if id(given) not in by_identity:
            by_identity[id(given)] = member
            values.append(value)
    cls.cells.update(_members_=tuple(members), __members__=run.heap.new_dict(named))


def _holds(member: Value, value: Value) -> bool:
    held = member.cells["value"] if type(member) is Instance else MISSING
    return held is value or (is_constant(value) and is_constant(held) and held == value)


def _is_distinct(value: Value) -> bool:
    """Whether it is known to differ from every value that it is not seen to equal."""
    is_named = type(value) is External and not value.is_result
    return is_constant(value) or is_named or isinstance(value, ClassValue | Native)


def _automatic(cls: ClassValue, name: str, earlier: list[Value]) -> Value:
    """The value of `auto()`."""
    bases = [*map(queries.last_name, cls.node.bases if cls.node else [])]
    if bases == ["StrEnum"]:
        return name.lower()
    counts = bases in (["Enum"], ["IntEnum"]) and all(type(value) is int for value in earlier)
    # Some versions of Python count on from the last value, and others from the highest.
    last = earlier[-1] if earlier else 0
    return last + 1 if counts and last == max(earlier, default=0) else Unknown()


def _enum_member(frame: Frame, cls: Value, value: Value) -> Value:
    members = cls.lookup("_members_") if type(cls) is ClassValue else MISSING
    for member in () if members is MISSING else members:
        if member is value or _holds(member, value):
            return member
    return Unknown()


CLASSES["Enum"].cells["__init_subclass__"] = Unbound(Native("", _enum_subclass), takes_class=True)
CLASSES["Enum"].cells["__new__"] = Unbound(Native("__new__", _enum_member), takes_class=False)
