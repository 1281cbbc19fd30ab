"""One result stands for each element of a run, but unrelated elements share no unknown size."""

from __future__ import annotations

from functools import cache

from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Value
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, Symbol, substitute, symbol, symbols_in
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many


def is_younger(tensor: Tensor, birth: int) -> bool:
    return any(
        part.birth > birth
        for size in tensor.dims
        for part in ([size] if isinstance(size, Lead) else symbols_in(size))
    )


def with_own_sizes(run: Run, many: Many, birth: int) -> Many:
    """The run, with new symbols in each element for those that were made after `birth`."""
    return Many(lambda: _renewed(run, many.element(), birth), many.conditional)


def _renewed(run: Run, value: Value, birth: int) -> Value:
    if type(value) is tuple:
        return tuple(_renewed(run, part, birth) for part in value)
    if type(value) is not Tensor or not is_younger(value, birth):
        return value

    @cache
    def successor(old: Symbol) -> Size | None:
        if old.birth <= birth:
            return None
        new = symbol(old.name, old.source, old.least)
        for part in new.symbols:
            part.doubted, part.whole_axis = old.doubted, old.whole_axis
        return new

    dims = [
        (Lead(size.source) if size.birth > birth else size)
        if isinstance(size, Lead)
        else substitute(size, successor)
        for size in value.dims
    ]
    tensor = value.new(dims, layout=OPAQUE if value.layout.options else value.layout)
    tensor.origin, tensor.pool = value.origin, value.pool
    if value in run.tensors.stand_ins:
        run.tensors.stand_ins[tensor] = run.tensors.stand_ins[value]
    return tensor
