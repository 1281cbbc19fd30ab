from typing import Any

import _shapecheck


def functional_call(
    module: Any, parameter_and_buffer_dicts: Any, args: Any = (), kwargs: Any = None, **options: Any
) -> Any:
    given = parameter_and_buffer_dicts
    tables = given if _shapecheck.is_listed(given) else [given]
    if not all(_shapecheck.is_known(table) for table in tables):
        return _shapecheck.unknown_like(given)
    swaps = [pair for table in tables for pair in table.items()]
    if not _shapecheck.surely(all(_shapecheck.is_known(name) for name, _ in swaps)):
        return _shapecheck.lost("unknown-value", "the names of the parameters are not known")
    before = _swap(module, swaps)
    output = module(*(args if isinstance(args, tuple) else (args,)), **(kwargs or {}))
    _swap(module, before)
    return output


def _swap(module: Any, tensors: Any) -> Any:
    before = []
    for path, tensor in tensors:
        parent, _, name = path.rpartition(".")
        owner = module.get_submodule(parent)
        before.append((path, getattr(owner, name)))
        object.__setattr__(owner, name, tensor)
    return before
