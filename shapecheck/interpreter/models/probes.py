"""What the prelude's data libraries ask about values and about the code that calls them."""

from __future__ import annotations

from shapecheck.interpreter.models.plain import MAX_DEPTH, plain
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import native
from shapecheck.rules.tables.table import Table
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown


@native("_shapecheck.unknown_like")
def _unknown_like(frame: Frame, value: Value) -> Value:
    """Something unknown, for the same reason as this value or size."""
    parts = value.symbols if type(value) is Poly else [value]
    return Unknown(loss=next(filter(None, (getattr(part, "loss", None) for part in parts)), None))


@native("_shapecheck.is_table")
def _is_table(frame: Frame, value: Value) -> bool:
    return isinstance(plain(frame, value, MAX_DEPTH + 1), Table)


@native("_shapecheck.is_selection")
def _is_selection(frame: Frame, key: Value) -> bool:
    """Whether an index surely takes several items."""
    key = plain(frame, key)
    return key.rank == 1 if type(key) is Tensor else isinstance(key, slice | list | range | Table)


@native("_shapecheck.unpacked_from")
def _unpacked_from(frame: Frame, method: str) -> int | None:
    """Into how many names the calling files, or else all, agree to unpack what it returns."""
    sources = {outer.module.source for outer in frame.chain()}
    own = [source for source in sources if not source.is_prelude]
    counts = {count for source in own for count in _unpacked_counts(source, method)}
    if not counts:
        own = list(filter(frame.run.loader.is_own, frame.run.imports.modules))
        counts = {count for source in own for count in _unpacked_counts(source, method)}
    return counts.pop() if len(counts) == 1 else None


@queries.kept
def _unpacked_counts(module: SourceModule, method: str) -> frozenset[int]:
    return frozenset(
        len(target.items)
        for node in queries.walk(module.tree.body)
        if type(node) is nodes.Assign and type(node.value) is nodes.Call
        if queries.last_name(node.value) == method
        for target in node.targets
        if type(target) is nodes.Display
        if not any(type(item) is nodes.Starred for item in target.items)
    )
