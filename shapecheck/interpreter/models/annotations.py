"""The values of type annotations that say something about tensors."""

from __future__ import annotations

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import External, Value
from shapecheck.interpreter.values.table import native
from shapecheck.rules.annotations import Annotation, nested, parse_annotation
from shapecheck.tensors.unknowns import Unknown


@native("typing.__getitem__")
def _typing(frame: Frame, owner: External, index: Value) -> Value:
    if type(owner) is not External:
        return Unknown()
    name = owner.path.rpartition(".")[2]
    if name == "Optional" and isinstance(index, Annotation):
        return index
    return owner if name in ("Generic", "Protocol") else Unknown()


@native("jaxtyping.__getitem__")
def _jaxtyping(frame: Frame, owner: External, index: Value) -> Value:
    """`Float[Tensor, "b n"]`."""
    if type(owner) is not External or type(index) is not tuple or len(index) != 2:
        return Unknown()
    array, text = index
    path = getattr(array, "path", getattr(array, "name", None))
    is_numpy = array.is_numpy if isinstance(array, Annotation) else path == "numpy.ndarray"
    if type(text) is not str or not (
        is_numpy or path == "torch.Tensor" or isinstance(array, Annotation)
    ):
        return Unknown()
    outer = parse_annotation(owner.path.rpartition(".")[2], text, is_numpy)
    whole = nested(outer, array) if outer and isinstance(array, Annotation) else outer
    return whole or Unknown()
