"""Nobody wrote the calls that `contexts` makes, so what they rest on may have changed by then."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from shapecheck.interpreter.objects import forgetting
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    Choice,
    ClassValue,
    FunctionValue,
    Instance,
    Lazy,
    ModuleValue,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import ANY_DEVICE
from shapecheck.tensors.dtypes import ANY_FLOAT, DType
from shapecheck.tensors.unknowns import Unknown


def globals_of(run: Run, module: ModuleValue) -> None:
    """Forget the globals that are bound more than once, or that some function changes."""
    tree = module.source.tree
    if queries.calls_in_functions(module.source, "set_default_dtype", "set_default_tensor_type"):
        run.learn(DType, ANY_FLOAT)
    if queries.calls_in_functions(module.source, "set_default_device", "set_default_tensor_type"):
        run.placing.set_default_device(ANY_DEVICE)
    statements = queries.statements_in(tree.body)
    counts = Counter(name for statement in statements for name in queries.bound_names(statement))
    changed = queries.globals_changed_by_functions(module.source)
    for name, value in list(module.cells.items()):
        is_data = not isinstance(value, Lazy | FunctionValue | ClassValue | Choice)
        if name in tree.global_names or (is_data and counts[name] > 1):
            run.heap.write(module.cells, name, Unknown())
        elif name in changed:
            forgetting.forget(run, value)
        elif isinstance(value, Instance):
            _forget_attributes(run, value, tree.stored_attributes)


def members_of_base(run: Run, instance: Instance) -> None:
    """Forget what a subclass overrides, and the placeholders that are there to be overridden."""
    for name, value in instance.cls.cells.items():
        if value is None or (type(value) is int and value <= 0):
            instance.cells[name] = Unknown()
    for subclass in _subclasses(run, instance.cls):
        for name in subclass.cells:
            if not name.startswith("__") and name != "forward":
                instance.cells[name] = Unknown()


def attributes_of(run: Run, instance: Instance, constructing: set[nodes.Function]) -> None:
    """Forget the attributes that any code writes, but for the code that built the object."""
    written = set(run.entry.tree.stored_attributes)
    for cls in (*instance.cls.mro, *_subclasses(run, instance.cls)):
        if cls.node is None or cls.module is None or cls.module.source.is_prelude:
            continue
        for node in cls.node.body:
            if isinstance(node, nodes.Function) and node not in constructing:
                is_own_constructor = node.name == "__init__" and cls in instance.cls.mro
                if not is_own_constructor:
                    written |= queries.attributes_written(cls.module.source, node)
    if queries.ANY_MEMBER in written:
        written |= {name for name, value in instance.cells.items() if type(value) is not Instance}
    _forget_attributes(run, instance, written)


def _forget_attributes(run: Run, instance: Instance, names: Iterable[str]) -> None:
    for name in sorted(names):
        is_method = isinstance(instance.cls.lookup(name), Lazy | FunctionValue)
        if name in instance.cells or not is_method:
            run.heap.write(instance.cells, name, Unknown(name if name == "device" else None))


def _subclasses(run: Run, cls: ClassValue) -> list[ClassValue]:
    defined = run.exploration.definitions.values()
    return [other for other in defined if type(other) is ClassValue and cls in other.mro[1:]]
