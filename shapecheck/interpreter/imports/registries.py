"""Registries that decorators and calls fill on import, as behind `create_model("name")`.

Importing a package runs every module that it names. Only the one that defines the wanted key is
read here, and only when the key is asked for.
"""

from __future__ import annotations

from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import DictValue, ModuleValue, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes

SHORTEST_KEY = 4


def load_entry(frame: Frame, registry: DictValue, key: object) -> None:
    run = frame.run
    home = run.imports.registries.get(registry)
    if home is None or run.presumed or run.heap.timeless or key in registry.cells:
        return
    if modules.is_within(run.entry, home):
        return  # a package's own files would each come to depend on all the others
    if type(key) is not str or not key.isidentifier() or len(key) < SHORTEST_KEY:
        return
    for module in list(run.imports.modules.values()):
        for position in _calls_by_first_argument(module.source).get(key, ()):
            modules.run_statement(run, module, position)
    package = run.loader.enclosing(home, 1)
    if package is None or key in registry.cells:
        return
    for star in modules.index_of(package).stars:
        is_child = star.level == 1 and star.module.isidentifier()
        if is_child and run.loader.child_defines(package, star.module, key):
            module = modules.module_for(run, run.loader.child(package, star.module))
            if isinstance(module, ModuleValue):
                run.imports.registering = True
                modules.attribute_of(run, module, key)
                run.imports.registering = False


@queries.kept
def _calls_by_first_argument(source: SourceModule) -> dict[object, list[int]]:
    """The positions of top-level statements such as `register("name", Layer)`."""
    found: dict[object, list[int]] = {}
    for position, statement in enumerate(source.tree.body):
        match statement:
            case nodes.Evaluate(value=nodes.Call(args=[nodes.Constant(value=key), _])):
                found.setdefault(key, []).append(position)
    return found
