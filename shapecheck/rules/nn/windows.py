"""The arithmetic of a window that slides along an axis."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import Setting
from shapecheck.rules.require import refuse
from shapecheck.tensors.facts import at_most, exceeds, resolve
from shapecheck.tensors.sizes import Size, Source, opaque, symbols_in
from shapecheck.tensors.tensor import Tensor, show_size


class Window(NamedTuple):
    kernel: Setting
    stride: Setting
    padding: Setting = 0
    dilation: Setting = 1

    @property
    def extent(self) -> Setting:
        if self.kernel is None or self.dilation is None:
            return 1 if self.kernel == 1 else None
        return self.dilation * (self.kernel - 1) + 1

    def positions(self, size: Size, ceil_mode: bool | None = False) -> Setting:
        """How many places the window takes along an axis."""
        extent, stride, padding = self.extent, self.stride, self.padding
        if extent is None or stride is None or padding is None:
            return None
        slack = 2 * padding - extent
        if ceil_mode is not False and stride != 1:
            # Rounding up may add a window, but none starts in the padding at the end.
            overhangs = at_most(padding - 1, slack + stride - 1)
            if overhangs is None:
                return None
            rounded = padding - 1 if overhangs else slack + stride - 1
            if ceil_mode is None and (size + rounded) // stride != (size + slack) // stride:
                return None
            slack = rounded
        return (size + slack) // stride + 1

    def span(self, positions: Size) -> Setting:
        """The shortest axis on which the window takes this many places."""
        extent = self.extent
        if extent is None or self.stride is None or self.padding is None:
            return None
        return (positions - 1) * self.stride - 2 * self.padding + extent


def slide(input: Tensor, windows: list[Window], ceil_mode: bool | None = False) -> list[Size]:
    """The sizes that the last axes have once the windows have passed over them."""
    sizes = []
    for axis, window in enumerate(windows, -len(windows)):
        size = resolve(input.known_tail[axis])
        count = window.positions(size, ceil_mode)
        if count is not None and exceeds(1, count):
            padded = f" and padding {show_size(window.padding)}" if window.padding else ""
            refuse(
                codes.WINDOW_SIZE,
                f"a window of size {show_size(window.extent or 0)} does not fit {input}, "
                f"which has size {show_size(size)}{padded} at dim {axis}",
                "use a larger input, more padding, or less downsampling before this layer",
            )
        sizes.append(tidy(count, size))
    return sizes


def tidy(size: Setting, source: Size, least: int = 1) -> Size:
    """A formula over settings that were not followed says no more than a fresh size does."""
    if size is None:
        return opaque(least)
    added = symbols_in(size) - symbols_in(source)
    return opaque(least) if any(part.source is Source.OPAQUE for part in added) else size


def windows_of(*settings: Iterable[Setting]) -> list[Window]:
    return [Window(*each) for each in zip(*settings, strict=True)]
