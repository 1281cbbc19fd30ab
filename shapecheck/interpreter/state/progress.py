"""What a run has shown of its training so far."""

from __future__ import annotations

from dataclasses import dataclass, field

from shapecheck.certainty.causes import Loss
from shapecheck.findings.analysis import Site
from shapecheck.tensors.sizes import Symbol


@dataclass(slots=True)
class Progress:
    objectives: dict[Site, Loss | None] = field(default_factory=dict)  # None once checked
    trains: bool = False
    escapes: list[Loss] = field(default_factory=list)  # unfollowed calls that may do the training
    stopped_by: Loss | None = None
    taken_on_trust: Symbol | None = None  # an unknown size that an operation needed to be a number
    last_raise: Loss | None = None
