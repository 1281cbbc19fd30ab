"""Holds the shape in a statement's comment against the tensor that the statement gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from shapecheck.certainty.assumptions import OTHER_OPTION
from shapecheck.findings import codes
from shapecheck.findings.analysis import Failure
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value, queries
from shapecheck.interpreter.values.naming import source_text
from shapecheck.syntax import nodes
from shapecheck.syntax.written import Remark, Written, remark_of
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor, show_dims, spell_size
from shapecheck.tensors.unknowns import Unknown

Commented = nodes.Assign | nodes.Annotated | nodes.Return

_OF_RESULT = frozenset({None, "out", "output", "result", "now"})


def compare(frame: Frame, node: Commented, value: Value) -> None:
    """Call it before the value is assigned. One call that agrees with a comment settles it."""
    run, source = frame.run, frame.module.source
    site, targets = (source.path, node.id), queries.targets_of(node)
    if site in run.recorder.succeeded or len(targets) > 1 or not run.loader.is_own(source):
        return
    remark, tensor = remark_of(node.remark), _tensor(frame, value)
    name = source_text(targets[0]) if targets else None
    if remark is None or remark.label not in {name, *_OF_RESULT}:
        return
    if tensor is None or tensor.rank is None:
        run.recorder.stale[site, run.presumed] = None  # this may be the call that it describes
        return
    written = remark.shapes[-1]
    reason = _contradiction(frame, written, tensor.shape)
    if reason is None:
        if _is_confirmed(written, tensor.shape):
            run.recorder.succeeded.add(site)
    elif _is_usual_call(frame) and not _may_mean_another(frame, node, remark, tensor):
        what = f"`{name}`" if name else "the result"
        message = (
            f"the comment says {written}, but {what} has shape {show_dims(tensor.dims)}{reason}"
        )
        help = "correct the comment, or the code if the comment says what was meant"
        failure = Failure(
            codes.STALE_SHAPE_COMMENT.number, message, (site,), help=help, presumed=True
        )
        run.recorder.stale.setdefault((site, run.presumed), failure)


def _is_usual_call(frame: Frame) -> bool:
    """A helper may have other callers than the one that happens to be followed."""
    is_forward = frame.function is not None and frame.function.node.name == "forward"
    is_meant = not frame.run.presumed or frame.is_entry or is_forward
    return is_meant and OTHER_OPTION not in frame.run.assumed


def _tensor(frame: Frame, value: Value) -> Tensor | None:
    value = settle(frame.run, value)
    value = value.tensor if type(value) is Unknown else value
    return frame.run.current(value) if type(value) is Tensor else None


def _contradiction(frame: Frame, written: Written, shape: Sequence[Size]) -> str | None:
    """What completes the message, or None if the comment may be right."""
    axes, first = written.axes, 1  # a number for the batch size is only an example
    if len(axes) < len(shape) and not written.has_batch:
        shape, first = shape[-len(axes) :], 0  # it speaks of one sample
    if len(axes) != len(shape):
        plural = [size for size in shape if resolve(size) != 1]
        return None if len(plural) == len([axis for axis in axes if axis != "1"]) else ""
    sizes = [resolve(size) for size in shape]
    for axis, size in zip(axes[first:], sizes[first:], strict=True):
        if axis.isdecimal() and isinstance(size, int) and size not in (1, int(axis)):
            return ""
    meant = [_meant(frame, axis) for axis in axes]
    names = [spell_size(size) for size in shape]
    if meant == sizes or list(axes) == names:
        return None
    is_swapped = Counter(meant) == Counter(sizes) or Counter(axes) == Counter(names)
    return ", with the axes in another order" if is_swapped else None


def _meant(frame: Frame, axis: str) -> Size | str:
    value = frame.cells.get(axis)
    return resolve(value) if isinstance(value, int | Poly) else axis


def _is_confirmed(written: Written, shape: Sequence[Size]) -> bool:
    pairs = zip(written.axes[:0:-1], shape[::-1], strict=False)
    return all(isinstance(resolve(size), int) for axis, size in pairs if axis.isdecimal())


def _may_mean_another(frame: Frame, node: Commented, remark: Remark, result: Tensor) -> bool:
    """A lone shape may be that of an input, which is one of the variables that the line reads."""
    shapes = remark.shapes
    if len(shapes) > 1 or shapes[0].before.rstrip().endswith(">"):
        return False
    names = (part.name for part in queries.walk(node.value) if type(part) is nodes.Name)
    for value in (frame.cells.get(name) for name in names if remark.label in (None, name)):
        tensor = _tensor(frame, value)
        if tensor is None or tensor.rank is None:
            if tensor or (isinstance(value, Unknown) and not value.is_number):
                return True
        elif tensor is not result and _contradiction(frame, shapes[0], tensor.shape) is None:
            return True
    return False
