"""Running a declaration: `# shapecheck: x (B, 96, 7) float32`."""

from __future__ import annotations

from shapecheck.certainty import assumptions
from shapecheck.findings import codes
from shapecheck.interpreter.flow.conditions import across, settle
from shapecheck.interpreter.language import arrayish, expressions, variables
from shapecheck.interpreter.objects import subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    DictValue,
    External,
    Instance,
    ListValue,
    Role,
    Value,
    queries,
    size_of,
)
from shapecheck.interpreter.values.naming import source_text
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.annotations.declared import Declared, apply_declared, dtype_named
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import Poly, Size, Source, opaque, symbol
from shapecheck.tensors.tensor import Tensor, tensor_behind, unknown_tensor
from shapecheck.tensors.unknowns import Unknown

_CONTAINERS = {tuple: "tuple", ListValue: "list", DictValue: "dict", str: "string"}
_KEY = "declared"  # of the names in a `def`'s declarations, among those of annotations


def run_stated(frame: Frame, node: nodes.Stated) -> None:
    shared = (frame.names or {}).get(_KEY)
    names: dict[str, Size] = dict(shared) if isinstance(shared, dict) else {}
    for claim in node.claims:
        _make_steady(frame, claim.target)
        old = settle(frame.run, expressions.evaluate(frame, claim.target))
        new = _declared(frame, node, claim, old, names)
        if new is not old:
            _store(frame, claim.target, old, new)
    body = frame.function.node.body if frame.function else []
    if node in body and all(type(each) is nodes.Stated for each in body[: body.index(node)]):
        frame.names = {**(frame.names or {}), _KEY: names}


def _make_steady(frame: Frame, target: nodes.Expression) -> None:
    """The members of what a library returned are made anew on each read, and so hold nothing."""
    if isinstance(target, nodes.Attribute | nodes.Subscript):
        _make_steady(frame, target.value)
        owner = settle(frame.run, expressions.evaluate(frame, target.value))
        if type(owner) is External and owner.is_result:
            _store(frame, target.value, owner, Unknown(loss=owner.loss))


def _declared(
    frame: Frame, node: nodes.Stated, claim: nodes.Claim, value: Value, names: dict[str, Size]
) -> Value:
    run, name = frame.run, source_text(claim.target)
    if type(value) is Choice:  # a path on which it fails may never be taken
        arms = _arms(value)
        sample = next((arm for arm in arms if type(arm) is Tensor), None)
        whole = unknown_tensor() if sample else Unknown()
        if sample and isinstance(whole, Tensor):
            whole.is_numpy = sample.is_numpy
        new = _declared(frame, node, claim, whole, names)
        return across(run, value, lambda arm: arm if arm is None or arm is MISSING else new)
    if type(value) is Tensor:
        tensor = run.current(value)
    elif isinstance(value, Unknown) and not value.is_number:
        tensor = tensor_behind(value) if value.tensor or value.from_caller else unknown_tensor()
    else:
        if type(value) in _CONTAINERS:
            frame.node = node
            message = f"`{name}` is a {_CONTAINERS[type(value)]}, but is declared `{claim.text}`"
            help = f"declare its items, as `{name}[0]`, or the tensor that is made from it"
            failures.report(frame, ViolationError(codes.ANNOTATION_MISMATCH, message, help))
        return value
    sizes = [_axis(frame, node, size, names) for size in claim.sizes]
    bound = None if claim.bound is None else _size(frame, node, claim.bound, names)
    dtype = dtype_named(claim.dtype or (None if bound is None else "int"))
    run.frame, frame.node, frame.operands = frame, node, ()
    try:
        result = apply_declared(tensor, Declared(claim.text, sizes, dtype, bound), names)
    except ViolationError as violation:
        failures.report(frame, violation)
        return Unknown()
    if type(value) is Tensor:
        return value if result is tensor else result
    return _of_its_library(frame, claim, value, result)


def _arms(value: Value) -> list[Value]:
    return [*_arms(value.yes), *_arms(value.no)] if type(value) is Choice else [value]


def _of_its_library(frame: Frame, claim: nodes.Claim, old: Unknown, result: Tensor) -> Value:
    scope = frame.function.node if frame.function else None
    library = claim.library or arrayish.library_of(frame.module.source, scope, claim.target)
    if library is None and claim.dtype in ("uint16", "uint32", "uint64"):
        library = "numpy"
    if library is None and type(old) is External and old.path.startswith(("numpy.", "np.")):
        library = "numpy"
    if library == "numpy":
        array = result.copy()
        array.is_numpy, array.pool, array.loss = True, result.pool, result.loss
        return array
    if library == "torch" or frame.run.assume(assumptions.DECLARED_TENSOR):
        return result
    either = Unknown(old.name, loss=result.loss)
    either.tensor = result
    return either


def _store(frame: Frame, target: nodes.Expression, old: Value, new: Value) -> None:
    run = frame.run
    if isinstance(target, nodes.Name):
        variables.assign(frame, target, new)
        return
    assert isinstance(target, nodes.Attribute | nodes.Subscript)
    owner = settle(run, expressions.evaluate(frame, target.value))
    if isinstance(target, nodes.Subscript) and isinstance(owner, DictValue | ListValue):
        subscripts.set_item(frame, owner, expressions.evaluate(frame, target.index), new)
    elif type(target) is nodes.Attribute and type(owner) is Instance and target.name in owner.cells:
        run.heap.write(owner.cells, target.name, new)
    elif type(old) is Tensor and type(new) is Tensor:
        run.heap.write(run.tensors.replaced, old, new)
    elif isinstance(old, Unknown):
        run.heap.write(run.narrowed, old, new)
        if type(target) is nodes.Attribute and type(owner) is Instance:
            run.heap.write(owner.cells, target.name, new)


def _axis(
    frame: Frame, node: nodes.Stated, size: nodes.Expression, names: dict[str, Size]
) -> Size | str | None:
    if isinstance(size, nodes.Special):
        return None
    if isinstance(size, nodes.Name) and not _is_variable(frame, node, size):
        return size.name
    return _size(frame, node, size, names)


def _is_variable(frame: Frame, node: nodes.Stated, name: nodes.Name) -> bool:
    """`T` may well be a module, and `B` be what a later line unpacked in the round before."""
    scope = frame.function.node if frame.function else None
    if name.name == "_" or name.name in _bound_only_later(frame.module.source, scope, node):
        return False
    value = variables.read(frame, name)
    return type(value) in (int, Poly) or (isinstance(value, Unknown) and value.is_number)


def _size(frame: Frame, node: nodes.Stated, size: nodes.Expression, names: dict[str, Size]) -> Size:
    """Names that are no variables stand for their axes, in a scope of their own."""
    axes: dict[str, Value] = {}
    for part in _operands(size):
        if isinstance(part, nodes.Name) and not _is_variable(frame, node, part):
            if part.name not in names:
                names[part.name] = symbol(part.name, Source.OPAQUE)
            axes[part.name] = names[part.name]
    cells = frame.run.heap.new_cells(Role.VARIABLES, axes)
    inner = Frame(frame.run, frame.module, cells, frame, frame)
    found = size_of(settle(frame.run, expressions.evaluate(inner if axes else frame, size)))
    return opaque(least=0) if found is None else found


def _operands(size: nodes.Expression) -> list[nodes.Expression]:
    if isinstance(size, nodes.Binary):
        return [*_operands(size.left), *_operands(size.right)]
    if isinstance(size, nodes.Call) and queries.last_name(size) in ("min", "max"):
        return [part for arg in size.args for part in _operands(arg)]
    return [size]


@queries.kept
def _bound_only_later(
    source: SourceModule, scope: nodes.Function | None, node: nodes.Stated
) -> set[str]:
    before = {parameter.name for parameter in scope.parameters} if scope else set()
    bound, later = before, set[str]()
    for statement in queries.statements_in(scope.body if scope else source.tree.body):
        bound = later if statement is node else bound
        bound.update(queries.bound_names(statement))
    return later - before
