"""A model's parameters one by one, for code that computes with them, as meta-learning does.

Elsewhere one stand-in serves for them all, which saves a round of each loop for every parameter.
"""

from __future__ import annotations

from shapecheck.interpreter.models import layers
from shapecheck.interpreter.models.devices import BUFFER_MARK
from shapecheck.interpreter.models.pretrained.state_dicts import keys_of
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Instance, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import native
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor

MAX_LISTED = 128
_STATISTICS = ("running_mean", "running_var", "num_batches_tracked")


@native("_shapecheck.listed_parameters")
def _listed_parameters(frame: Frame, layer: Value) -> Value:
    """Pairs of a name and a parameter, in torch's order. None if not needed, or not all known."""
    visible = frame.visible
    if frame.run.presumed or not (visible and _uses_weights(visible.module.source)):
        return None
    if not layers.is_layer(layer) or keys_of(frame, layer).unsure:
        return None
    found: dict[Tensor, str] = {}
    _collect(frame, layer, "", found)
    return tuple((name, t) for t, name in found.items()) if len(found) <= MAX_LISTED else None


def _collect(frame: Frame, layer: Instance, prefix: str, found: dict[Tensor, str]) -> None:
    members = [(name, value) for name, value, _ in layers.members_of(frame, layer)]
    for name, value in members:
        is_buffer = f"{BUFFER_MARK}{name}" in layer.cells or name in _STATISTICS
        if type(value) is Tensor and value.is_registered and not is_buffer:
            found.setdefault(value, prefix + name)
    for name, value in members:
        if layers.is_layer(value):
            _collect(frame, value, f"{prefix}{name}.", found)


@queries.kept
def _uses_weights(source: SourceModule) -> bool:
    for call in queries.walk(source.tree.body):
        name = queries.last_name(call) if type(call) is nodes.Call else None
        if name == "functional_call":
            return True
        if type(call) is nodes.Call and name == "grad":
            parts = queries.walk([call.args, call.keywords])
            if any(queries.last_name(part) in ("parameters", "values") for part in parts):
                return True
    return False
