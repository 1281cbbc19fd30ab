"""Registries that decorators fill on import, as behind `create_model("name")`.

Importing a package runs every module that it names. Only the one that defines the wanted key is
read here, and only when the key is asked for.
"""

from __future__ import annotations

from shapecheck.interpreter import modules
from shapecheck.interpreter.run import Frame
from shapecheck.interpreter.values import DictValue, ModuleValue

SHORTEST_KEY = 4


def load_entry(frame: Frame, registry: DictValue, key: object) -> None:
    run = frame.run
    home = run.registries.get(registry)
    if home is None or run.presumed or run.timeless or key in registry.cells:
        return
    if type(key) is not str or not key.isidentifier() or len(key) < SHORTEST_KEY:
        return
    package = run.loader.enclosing(home, 1)
    if package is None:
        return
    for star in modules.index_of(package).stars:
        is_child = star.level == 1 and star.module.isidentifier()
        if is_child and run.loader.child_defines(package, star.module, key):
            module = modules.module_for(run, run.loader.child(package, star.module))
            if isinstance(module, ModuleValue):
                run.registering = True
                modules.attribute_of(run, module, key)
                run.registering = False
