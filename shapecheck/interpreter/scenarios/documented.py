"""The shapes that a function's comments and docstring give to its parameters."""

from __future__ import annotations

import re

from shapecheck.certainty import assumptions
from shapecheck.findings import codes
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import FunctionValue, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts.judge import Trial
from shapecheck.syntax import nodes
from shapecheck.syntax.written import Documented, documented
from shapecheck.tensors.facts import doubt
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size, Source, symbol
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Lead, Unknown

_NO_TENSOR = re.compile(r"(^|_)(shape|sizes?|dims?|list|stride|padding|resolution)$")


@queries.kept
def written_for(source: SourceModule, function: nodes.Function) -> dict[str, Documented]:
    parameters = [each for each in function.parameters if each.name not in ("self", "cls", "ctx")]
    first = getattr(function.body[0], "remark", "") if function.body else ""
    if not (function.docstring or function.comments or first or any(p.remark for p in parameters)):
        return {}
    assigned = queries.bound_names(function.body[0]) if first else []
    found = {}
    for parameter in parameters:
        is_only = len(parameters) == 1 and "\n" not in function.comments
        own = parameter.remark or (function.comments if is_only else "")
        is_plain = parameter.kind not in ("*", "**") and not _NO_TENSOR.search(parameter.name)
        notes = (function.comments, parameter.remark, first * (parameter.name not in assigned))
        shape = is_plain and documented(parameter.name, function.docstring, "\n".join(notes), own)
        if shape:
            found[parameter.name] = shape
    return found


def is_dependable(written: Documented) -> bool:
    """Whether this form is right often enough to support a warning."""
    last = written.shape.axes[-1]
    is_loose = last == "1" or "*" in last  # a vector written as a column, or two axes as one
    return written.source != "nameless" and written.shape.has_batch and not is_loose


def is_overruled(trial: Trial) -> bool:
    """A layer or a callee that takes another rank shows that the text was copied from elsewhere."""
    return assumptions.DOCUMENTED_RANK in trial.assumed and any(
        suspect.failure.code == codes.LAYER_RANK.number or len(suspect.failure.stack) > 1
        for suspect in trial.suspects
    )


def give_shape(frame: Frame, function: FunctionValue, name: str, value: Value) -> None:
    """Only the rank and the names are taken: numbers and equal names are often just examples."""
    source = function.scope.module.source
    written = written_for(source, function.node).get(name)
    if written is None or name in _examined(source, function.node):
        return
    if type(value) not in (Tensor, Unknown) or (type(value) is Tensor and value.rank is not None):
        return
    guess = assumptions.DOCUMENTED_RANK if is_dependable(written) else assumptions.COMMENTED_RANK
    if frame.run.assume(guess):
        lead = (value if isinstance(value, Tensor) else tensor_behind(value)).dims[0]
        if isinstance(lead, Lead):
            scope().learn(lead, tuple(map(_axis, written.shape.axes)))


def _axis(word: str) -> Size:
    name = word.replace(" ", "_")
    size = symbol(name if name.isidentifier() else None, Source.AXIS)
    if word == "1":
        doubt(size)
    return size


@queries.kept
def _examined(source: SourceModule, function: nodes.Function) -> set[str | None]:
    """The variables whose rank or type the code asks for or fixes. It knows better."""
    asked: list[nodes.Node] = []
    for node in queries.walk(function.body):
        match node:
            case nodes.Attribute(name="ndim" | "dim" | "ndimension"):
                asked.append(node.value)
            case nodes.Call(args=[first, *_]) if queries.last_name(node) in _ASKING:
                asked += _owners(first) if queries.last_name(node) == "len" else [first]
            case nodes.Call() if queries.last_name(node) in _INDEXED_BY_A_VECTOR:
                asked += queries.walk(_index_of(node))
            case nodes.Assign(targets=[nodes.Display()]):
                asked += (node.value, *_owners(node.value))
            case nodes.For():
                asked.append(node.iterable)
    return {each.name for each in asked if isinstance(each, nodes.Name)}


_ASKING = frozenset({"len", "isinstance", "is_tensor", "type", "rearrange"})
# With the number of arguments that follow the index.
_INDEXED_BY_A_VECTOR = {"index_select": 0, "index_add": 1, "index_copy": 1, "index_fill": 1}


def _index_of(call: nodes.Call) -> list[nodes.Expression]:
    following = _INDEXED_BY_A_VECTOR[queries.last_name(call) or ""]
    by_keyword = [value for name, value in call.keywords if name == "index"]
    return by_keyword or call.args[-1 - following :][:1]


def _owners(node: nodes.Node) -> list[nodes.Node]:
    """`x` for `x.shape` and `x.size()`."""
    node = node.function if isinstance(node, nodes.Call) and not node.args else node
    is_shape = isinstance(node, nodes.Attribute) and node.name in ("shape", "size")
    return [node.value] if is_shape and isinstance(node, nodes.Attribute) else []
