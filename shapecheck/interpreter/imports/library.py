"""Names in libraries that are modelled and never read: by a rule, natively or in the prelude."""

from __future__ import annotations

from functools import cache

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import modules, search_path
from shapecheck.interpreter.libraries import SYNONYMS
from shapecheck.interpreter.objects import tensor_calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    Cells,
    External,
    ModuleValue,
    Operator,
    Role,
    Value,
)
from shapecheck.interpreter.values.table import NATIVES, VARIABLES
from shapecheck.rules.registry import Form, all_rules
from shapecheck.tensors.dtypes import BY_NAME, MemoryFormat
from shapecheck.tensors.unknowns import Unknown

MAX_PATH_PARTS = 8


def resolve(run: Run, dotted: str) -> Value:
    value = known(run, dotted)
    if value is MISSING:
        too_long = dotted.count(".") > MAX_PATH_PARTS
        value = run.imports.library[dotted] = External(
            SYNONYMS.get(dotted, dotted), too_long, _absence(dotted)
        )
    return value


def _absence(dotted: str) -> Loss | None:
    if libraries.is_modelled(dotted):
        return None
    return Loss(
        Cause.MISSING_LIBRARY, f"`{dotted.partition('.')[0]}` is imported but not installed"
    )


def known(run: Run, dotted: str) -> Value:
    if dotted in run.imports.library:
        return run.imports.library[dotted]
    if dotted in VARIABLES:
        return variable(run, dotted).get("value", Unknown())
    if dotted == search_path.NAME:
        return search_path.as_list(run)
    path = dotted
    while (owner := path.rpartition(".")[0]) in SYNONYMS or owner == "torch.nn.modules":
        if path in SYNONYMS:
            break
        path = SYNONYMS.get(owner, "torch.nn") + path.removeprefix(owner)
    value = _constants().get(path, MISSING)
    if value is MISSING and path not in SYNONYMS:
        value = _operator(run, path)
    if value is MISSING and path not in SYNONYMS:
        value = _from_prelude(run, path)
    if value is not MISSING:
        run.imports.library[dotted] = value
    return value


def variable(run: Run, dotted: str) -> Cells:
    """The cell of a name such as `sys.argv`, which is filled on its first use, for all paths."""
    key = f"{dotted}="
    if key not in run.imports.library:

        def fill() -> Cells:
            return run.heap.new_cells(Role.VARIABLES, {"value": VARIABLES[dotted](run)})

        run.imports.library[key] = run.at_import_time(fill, run.heap.new_cells(Role.VARIABLES))
    cells: Cells = run.imports.library[key]
    return cells


def attribute_of(frame: Frame, owner: External, name: str) -> Value:
    if owner.is_result:
        return External(owner.path, True, owner.loss)
    dotted = f"{owner.path}.{name}"
    return frame.run.imports.library.get(dotted) or resolve(frame.run, dotted)


def note_replaced(run: Run, owner: str, name: str) -> None:
    """Code patches a library. From now on, and on every path, that name means something unknown."""
    run.imports.library[f"{owner}.{name}"] = Unknown()
    if owner == "torch.Tensor":
        run.imports.replaced_methods.add(f"Tensor.{name}")


def _operator(run: Run, path: str) -> Value:
    if not path.startswith(("torch.", "numpy.", "einops.", "_shapecheck.")):
        return MISSING
    name = path.removeprefix("torch.") if path.startswith("torch.Tensor.") else path
    rules = all_rules().get(name)
    if rules is None:
        return MISSING
    if rules[0].form is Form.ATTRIBUTE:
        return MISSING if name != path else tensor_calls.constant(rules)
    return Operator(name, rules)


def _from_prelude(run: Run, path: str) -> Value:
    owner, _, name = path.rpartition(".")
    module = modules.module_for(run, run.loader.prelude(owner)) if owner else MISSING
    if module is MISSING or name not in modules.index_of(module.source).binders:
        return MISSING
    value = modules.attribute_of(run, module, name)
    return MISSING if isinstance(value, ModuleValue) else value


@cache
def _constants() -> dict[str, Value]:
    return {
        **NATIVES,
        **{f"torch.{name}": dtype for name, dtype in BY_NAME.items()},
        **{f"torch.{layout.value}": layout for layout in MemoryFormat},
    }
