"""Names in libraries that are modelled and never read: by a rule, natively or in the prelude."""

from __future__ import annotations

import sys
from functools import cache

from shapecheck.interpreter import modules, tensor_calls
from shapecheck.interpreter.natives.table import NATIVES
from shapecheck.interpreter.run import Frame, Run
from shapecheck.interpreter.values import MISSING, External, ModuleValue, Operator, Value
from shapecheck.rules.registry import Form, all_rules
from shapecheck.tensors.dtypes import BY_NAME, MemoryFormat
from shapecheck.tensors.unknowns import Unknown

MODELLED = frozenset(
    {"_shapecheck", "PIL", "einops", "jaxtyping", "numpy", "torch", "tqdm", "typing_extensions"}
    | {"packaging", "pkg_resources"}  # costly to follow, and versions differ by machine anyway
    | sys.stdlib_module_names
)
OVERLAYS = ("torchvision.datasets", "torchvision.transforms")
MAX_PATH_PARTS = 8

_SYNONYMS = {
    "torch.functional.F": "torch.nn.functional",
    "torch.functional": "torch",
    "torch.nn.functional.torch": "torch",
    "torch.nn.parameter": "torch.nn",
    "torch.nn.parallel": "torch.nn",
    "torch.nn.DistributedDataParallel": "torch.nn.DataParallel",
    "torch.utils.data.dataloader": "torch.utils.data",
    "torch.utils.data.dataset": "torch.utils.data",
    "typing_extensions": "typing",
    "einops.einops": "einops",
}
_LAYER_MODULES = (
    "activation batchnorm container conv dropout flatten instancenorm linear loss module "
    "normalization padding pooling rnn sparse transformer upsampling utils"
)
_SYNONYMS |= {f"torch.nn.modules.{name}": "torch.nn" for name in _LAYER_MODULES.split()}


def is_modelled(dotted: str) -> bool:
    return dotted.partition(".")[0] in MODELLED or dotted.startswith(OVERLAYS)


def resolve(run: Run, dotted: str) -> Value:
    value = known(run, dotted)
    if value is MISSING:
        too_long = dotted.count(".") > MAX_PATH_PARTS
        value = run.library[dotted] = External(_SYNONYMS.get(dotted, dotted), is_result=too_long)
    return value


def known(run: Run, dotted: str) -> Value:
    if dotted in run.library:
        return run.library[dotted]
    path = dotted
    while (owner := path.rpartition(".")[0]) in _SYNONYMS or owner == "torch.nn.modules":
        if path in _SYNONYMS:
            break
        path = _SYNONYMS.get(owner, "torch.nn") + path.removeprefix(owner)
    value = _constants().get(path, MISSING)
    if value is MISSING and path not in _SYNONYMS:
        value = _operator(run, path)
    if value is MISSING and path not in _SYNONYMS:
        value = _from_prelude(run, path)
    if value is not MISSING:
        run.library[dotted] = value
    return value


def attribute_of(frame: Frame, owner: External, name: str) -> Value:
    if owner.is_result:
        return External(owner.path, is_result=True)
    dotted = f"{owner.path}.{name}"
    return frame.run.library.get(dotted) or resolve(frame.run, dotted)


def note_replaced(run: Run, owner: str, name: str) -> None:
    """Code patches a library. From now on, and on every path, that name means something unknown."""
    run.library[f"{owner}.{name}"] = Unknown()
    if owner == "torch.Tensor":
        run.replaced_methods.add(f"Tensor.{name}")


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
