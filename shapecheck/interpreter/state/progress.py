"""What a run has shown of its training so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from shapecheck.certainty.causes import Loss
from shapecheck.findings.analysis import Site
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import Symbol
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Unknown


class Holder(NamedTuple):
    """A variable or attribute that was given a value whose shape is lost."""

    source: SourceModule
    function: nodes.Function | None
    target: nodes.Expression
    value: Tensor | Unknown
    dims: Dims  # as they were known then


@dataclass(slots=True)
class Progress:
    objectives: dict[Site, Loss | None] = field(default_factory=dict)  # None once checked
    holders: dict[Site | None, dict[nodes.Node, Holder]] = field(default_factory=dict)  # by loss
    trains: bool = False
    escapes: list[Loss] = field(default_factory=list)  # unfollowed calls that may do the training
    stopped_by: Loss | None = None
    taken_on_trust: Symbol | None = None  # an unknown size that an operation needed to be a number
    last_raise: Loss | None = None
