"""Where shapes are lost. Whatever is made from an unknown value shares its first cause."""

from __future__ import annotations

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.state.frame import Frame


def loss_here(frame: Frame, cause: Cause, detail: str) -> Loss:
    """A loss at the operation in progress, or at the call that left the user's own files."""
    is_own = frame.run.loader.is_own
    for outer in frame.chain():
        if outer.node is not None and is_own(outer.module.source):
            return Loss(cause, detail, (outer.module.source.path, outer.node.id))
    return Loss(cause, detail)
