"""Whether the code around an unknown value treats it as a NumPy array or as a tensor."""

from __future__ import annotations

from shapecheck.interpreter.objects.unproven import NOT_NUMPY_METHODS, TORCH_ONLY_METHODS
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes

_ARRAY_MODULES = frozenset({"np", "numpy", "cv2", "scipy"})
_GIVE_ARRAYS = frozenset({"astype", "numpy", "to_numpy", "toarray", "fit_transform", "imread"})
_TAKE_ARRAYS = frozenset({"from_numpy", "tensor", "as_tensor", "FloatTensor", "LongTensor"})
_TENSOR_METHODS = (TORCH_ONLY_METHODS | NOT_NUMPY_METHODS) - {"size"}


@queries.kept
def library_of(
    source: SourceModule, scope: nodes.Function | None, target: nodes.Expression
) -> str | None:
    """The first statement that tells, from the one that assigns it on, says "numpy" or "torch"."""
    text = source_text(target)
    block = scope.body if scope else source.tree.body
    statements = list(queries.statements_in(block))
    place = next((n for n, each in enumerate(statements) if _is_at(each, target)), 0)
    for statement in statements[max(place - 1, 0) : place + 1]:
        if text in map(source_text, queries.targets_of(statement)) and (
            library := _made_by(getattr(statement, "value", None))
        ):
            return library
    for statement in statements[place + 1 :]:
        if library := _used_by(_own_parts(statement), text):
            return library
        if type(statement) is nodes.Assign and text in map(source_text, statement.targets):
            return None
    is_local = scope is not None and isinstance(target, nodes.Name)
    return None if is_local else _used_by(source.tree.body, text)


def _is_at(statement: nodes.Statement, target: nodes.Expression) -> bool:
    if isinstance(statement, nodes.Stated):
        return any(claim.target is target for claim in statement.claims)
    return target in queries.targets_of(statement)


def _own_parts(statement: nodes.Statement) -> list[object]:
    return [getattr(statement, name, None) for name in ("value", "test", "iterable")]


def _made_by(value: object) -> str | None:
    if not isinstance(value, nodes.Call):
        return None
    if queries.root_name(value.function) in _ARRAY_MODULES:
        return "numpy"
    if queries.last_name(value) in ("to", "cuda", "float", "long"):
        return "torch"
    return "numpy" if queries.last_name(value) in _GIVE_ARRAYS else None


def _used_by(code: object, text: str) -> str | None:
    def is_it(part: nodes.Node) -> bool:
        while source_text(part) != text and isinstance(part, nodes.Subscript):
            part = part.value
        return source_text(part) == text

    for call in queries.walk(code):
        if isinstance(call, nodes.Call):
            name = queries.last_name(call)
            if isinstance(call.function, nodes.Attribute) and is_it(call.function.value):
                if name == "astype":
                    return "numpy"
                if name in _TENSOR_METHODS or name in ("size", "numpy"):
                    return "torch"
            takes_array = name in _TAKE_ARRAYS or queries.root_name(call.function) in _ARRAY_MODULES
            if takes_array and call.args and is_it(call.args[0]):
                return "numpy"
    return None
