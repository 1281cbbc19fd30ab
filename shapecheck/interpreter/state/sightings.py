"""The tensors that one occurrence of a name was seen to hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, auto

from shapecheck.certainty.causes import Loss
from shapecheck.findings.analysis import ShapeInfo
from shapecheck.tensors.unknowns import Unknown

MAX_SHAPES_PER_NAME = 64
NOTHING_KNOWN = ShapeInfo(None, None, None)


class Basis(IntEnum):
    """What shapes come from. Only those of one basis are shown, the earlier the better."""

    RUN = auto()
    SYMBOLS = auto()
    DEFAULTS = auto()
    OTHER_OPTIONS = auto()


@dataclass(slots=True)
class Sightings:
    function: int | None
    shapes: dict[ShapeInfo, Loss | None] = field(default_factory=dict)
    unknown: Unknown | None = None  # which counts if a later use shows it to be a tensor

    def add(self, info: ShapeInfo, loss: Loss | None) -> None:
        if len(self.shapes) < MAX_SHAPES_PER_NAME:
            is_whole = info.shape is not None and None not in info.shape
            self.shapes[info] = None if is_whole else self.shapes.get(info) or loss

    @property
    def ranked(self) -> dict[ShapeInfo, Loss | None]:
        return {info: loss for info, loss in self.shapes.items() if info.shape is not None}

    @property
    def shown(self) -> dict[ShapeInfo, Loss | None]:
        if not self.shapes and self.unknown is not None and self.unknown.tensor is not None:
            return {NOTHING_KNOWN: self.unknown.loss}
        return self.ranked or self.shapes
