"""The declaration that would get a run past a loss of shapes."""

from __future__ import annotations

from shapecheck.certainty.causes import DECLARE, Loss
from shapecheck.interpreter.language import arrayish
from shapecheck.interpreter.state.progress import Holder
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.syntax import nodes
from shapecheck.syntax.declarations import UNKNOWN_DTYPE, UNKNOWN_SIZES
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor

MAX_DECLARED = 4


def declaration_for(run: Run, loss: Loss) -> str:
    """It names the first variables that hold the lost value and are used as tensors or arrays."""
    holders = list(run.progress.holders.get(loss.site, {}).values())
    holders = [holder for holder in holders if _is_shaped(holder)] or holders[:1]
    if not holders:
        return f"{DECLARE}x ({UNKNOWN_SIZES}) {UNKNOWN_DTYPE}"
    first = holders[0]
    statement = _statement_of(first)
    targets = queries.targets_of(statement)
    together = [holder for holder in holders if holder.target in targets] or [first]
    declaration = ", ".join(map(_claim, together[:MAX_DECLARED]))
    sources = [getattr(statement, part, None) for part in ("value", "iterable", "items")]
    if any((first.source.path, part.id) == loss.site for part in queries.walk(sources)):
        return DECLARE + declaration
    name = source_text(first.target)
    where = f" in `{first.function.name}`" if first.function else ""
    return f"To go on, declare them where `{name}` is set{where}: # shapecheck: {declaration}"


def _is_shaped(holder: Holder) -> bool:
    value = holder.value
    if isinstance(value, Tensor) or value.tensor is not None:
        return True
    return arrayish.library_of(holder.source, holder.function, holder.target) is not None


def _statement_of(holder: Holder) -> nodes.Statement | None:
    block = holder.function.body if holder.function else holder.source.tree.body
    statements = queries.statements_in(block)
    return next((each for each in statements if holder.target in queries.targets_of(each)), None)


def _claim(holder: Holder) -> str:
    value, sizes = holder.value, UNKNOWN_SIZES
    words = [_word(size) for size in holder.dims]
    if words and "..." not in words:
        sizes = ", ".join(words) + "," * (len(words) == 1)
    elif words[1:]:
        sizes = ", ".join([UNKNOWN_SIZES, *words[1:]])
    dtype = UNKNOWN_DTYPE
    if isinstance(value, Tensor) and value.dtype.kind is not None:
        kind = value.dtype.kind.name.lower().removesuffix("eger")
        dtype = value.dtype.name if value.dtype.exact else kind
    return f"{source_text(holder.target)} ({sizes}) {dtype}"


def _word(size: object) -> str:
    if not isinstance(size, Poly):
        return str(size)
    return str(size) if str(size).isidentifier() else "_"
