"""A run's model as a tree of layers. None always means unknown."""

from __future__ import annotations

from msgspec import Struct

from shapecheck.findings.coverage import Lost

Sizes = tuple[int | str | None, ...]
Output = tuple[Sizes | None, ...]  # the tensors that one call returned


class Layer(Struct, frozen=True, kw_only=True):
    """Counts include the layers below, and each shared tensor once."""

    name: str  # as in `named_modules()`
    type: str | None
    depth: int
    parameters: int | None
    trainable: int | None
    outputs: tuple[Output, ...] = ()  # the distinct ones; none if it was not seen to be called
    shares: str | None = None  # an earlier layer that holds one of its parameters
    fails: bool = False


class ModelSummary(Struct, frozen=True, kw_only=True):
    path: str
    command: str | None
    layers: tuple[Layer, ...]  # the model itself, then the others as `named_modules()` has them
    known_parameters: int  # those that could be counted
    size: int | None  # of the parameters, in bytes
    is_default: bool = False  # no run builds it, so its class was called without arguments
    lost: Lost | None = None
    failure: Lost | None = None  # its detail is the finding's message
