"""Whether a value, or anything that may share its memory, can be written to.

The search goes by names and overlooks that they may be bound anew, so it errs towards yes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto

import libcst as cst

from shapecheck.reporting.fixes.outline import Outline, last_name, root_name

# In these, only a trailing underscore, `out=` and `inplace=` write to an argument.
_KNOWN_PACKAGES = {"torch", "einops", "math"}
_IN_PLACE = re.compile(r"(?!requires_grad_)\w*[^_]_|__setitem__|__i(?!n|ter)\w+__")
_UNSHARED_ATTRIBUTES = {"clone", "item", "mean", "numel", "shape", "size", "softmax", "sum"}
_READING_FUNCTIONS = {"print", "len", "repr", "str", "float", "int", "save", "assert_close"}
_LOOPS = (cst.For, cst.While, cst.BaseComp)
_UNSHARED_RESULTS = (
    cst.BinaryOperation,
    cst.UnaryOperation,
    cst.Comparison,
    cst.ComparisonTarget,
    cst.FormattedStringExpression,
    cst.Index,
    cst.Slice,
)


class _WrittenError(Exception):
    pass


class Fate(Enum):
    READ = auto()
    RETURNED = auto()  # only read here, but handed to callers
    WRITTEN = auto()


def fate(outline: Outline, value: cst.CSTNode) -> Fate:
    if not outline.is_whole:
        return Fate.WRITTEN
    seen = {value}
    pending = [value]
    try:
        while pending:
            aliases = set(_aliases(outline, pending.pop())) - seen
            seen |= aliases
            pending += aliases
    except _WrittenError:
        return Fate.WRITTEN
    is_returned = any(isinstance(outline.parents[node], cst.Return | cst.Yield) for node in seen)
    return Fate.RETURNED if is_returned else Fate.READ


def uses(outline: Outline, name: cst.Name) -> Iterator[cst.Name]:
    """The occurrences of the variable that this one may reach."""
    function = outline.function_around(name)
    namesakes = outline.names[name.value]
    if any(isinstance(outline.parents[other], cst.NameItem) for other in namesakes):
        function = None  # `global` or `nonlocal`
    repeats = any(isinstance(each, _LOOPS) for each in outline.ancestors(name))
    for other in namesakes:
        is_past = not repeats and outline.spans[other] < outline.spans[name]
        if is_past and function is not None and outline.function_around(other) is function:
            continue
        parent = outline.parents[other]
        is_attribute = isinstance(parent, cst.Attribute) and parent.attr is other
        is_keyword = isinstance(parent, cst.Arg) and parent.keyword is other
        in_scope = function is None or function in outline.ancestors(other)
        if in_scope and not is_attribute and not is_keyword:
            yield other


def _aliases(outline: Outline, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The expressions that this one's value flows to next."""
    parent = outline.parents[node]
    match parent:
        case cst.AugAssign(target=target):
            if target is node:
                raise _WrittenError
        case cst.Attribute() | cst.Subscript() if _is_assigned(outline, parent):
            raise _WrittenError
        case cst.Attribute(attr=cst.Name(value=attribute)):
            if _IN_PLACE.fullmatch(attribute):
                raise _WrittenError
            if attribute not in _UNSHARED_ATTRIBUTES:
                yield parent
        case cst.Arg():
            yield from _through_call(outline, parent)
        case cst.Assign(targets=targets):
            for each in targets:
                yield from _bound(outline, each.target)
        case cst.AnnAssign() | cst.NamedExpr() | cst.For() | cst.CompFor():
            if parent.target is not node:
                yield from _bound(outline, parent.target)
        case cst.Return() | cst.Yield():
            yield from _calls_of(outline, outline.function_around(parent))
        case cst.Lambda():
            raise _WrittenError  # its callers cannot be found by name
        case cst.BaseExpression() | cst.BaseElement() | cst.BaseDictElement():
            if not isinstance(parent, _UNSHARED_RESULTS):
                yield parent


def _is_assigned(outline: Outline, node: cst.CSTNode) -> bool:
    parent = outline.parents[node]
    while isinstance(parent, cst.BaseElement | cst.Tuple | cst.List):
        node, parent = parent, outline.parents[parent]
    return getattr(parent, "target", None) is node


def _bound(outline: Outline, target: cst.BaseExpression) -> Iterator[cst.CSTNode]:
    if isinstance(target, cst.Name):
        yield from uses(outline, target)
    elif isinstance(target, cst.Tuple | cst.List):
        for element in target.elements:
            yield from _bound(outline, element.value)
    else:
        raise _WrittenError  # kept in an object, where any code can reach it


def _calls_of(outline: Outline, function: cst.FunctionDef | None) -> Iterator[cst.CSTNode]:
    for name in outline.names[function.name.value] if function else ():
        parent = outline.parents[name]
        yield parent if isinstance(parent, cst.Attribute) and parent.attr is name else name


def _through_call(outline: Outline, argument: cst.Arg) -> Iterator[cst.CSTNode]:
    call = outline.parents[argument]
    if not isinstance(call, cst.Call):
        return
    callee = last_name(call.func)
    root = root_name(call.func)
    package = outline.imports.get(root.value, "").partition(".")[0] if root else ""
    is_imported = root is not None and root.value in outline.imports
    keywords = {each.keyword.value for each in call.args if each.keyword}
    if "inplace" in keywords or (argument.keyword and argument.keyword.value == "out"):
        raise _WrittenError
    if is_imported and package not in _KNOWN_PACKAGES:
        raise _WrittenError

    if callee in outline.functions and not is_imported:
        for function in outline.functions[callee]:
            for parameter in function.params.children:
                if isinstance(parameter, cst.Param) and parameter.name.value != "self":
                    yield from uses(outline, parameter.name)
    elif _IN_PLACE.fullmatch(callee):
        is_method = isinstance(call.func, cst.Attribute) and not is_imported
        if not is_method and (argument is call.args[0] or argument.keyword):
            raise _WrittenError
    elif callee not in _READING_FUNCTIONS:
        if isinstance(outline.parents[call], cst.Expr):
            raise _WrittenError  # called only for its effect
        if root is None or root.value != "self":  # what a layer returns is its own
            yield call
