"""The modes that decide where new tensors go, and whether they get gradients."""

from __future__ import annotations

from dataclasses import dataclass

from shapecheck.interpreter.state.heap import Heap
from shapecheck.interpreter.values import Role
from shapecheck.tensors.devices import ANY_DEVICE, DEFAULT_CPU
from shapecheck.tensors.dtypes import Device


@dataclass
class Placing:
    heap: Heap
    block_device: Device | None = None  # within `with torch.device(...)`
    gradients_hidden: int = 0  # the blocks and calls in progress that may switch them off

    def __post_init__(self) -> None:
        start = {"device": DEFAULT_CPU, "gradients": True, "layers": True}
        self.cells = self.heap.new_cells(Role.VARIABLES, start)

    @property
    def default_device(self) -> Device:
        device = self.cells["device"]
        if type(device) is not Device or (self.heap.timeless and device is not DEFAULT_CPU):
            return ANY_DEVICE  # an imported name may have been bound before the default changed
        return (not self.heap.timeless and self.block_device) or device

    @property
    def tracks_gradients(self) -> bool:
        return not self.gradients_hidden and self.cells["gradients"] is True

    @property
    def tracks_layers(self) -> bool:
        """Whether every move of a layer off the CPU has been seen."""
        return self.cells["layers"] is True

    @property
    def summary(self) -> tuple[Device, bool, bool]:
        return self.default_device, self.tracks_gradients, self.tracks_layers

    def set_default_device(self, device: Device) -> None:
        self.heap.write(self.cells, "device", device)

    def lose_gradients(self) -> None:
        if self.cells["gradients"] is not False:
            self.heap.write(self.cells, "gradients", False)

    def lose_layers(self) -> None:
        if self.cells["layers"] is not False:
            self.heap.write(self.cells, "layers", False)
