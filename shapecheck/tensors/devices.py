"""The devices that are told apart. All GPUs of one kind count as one."""

from __future__ import annotations

from shapecheck.tensors.dtypes import Device

ANY_DEVICE = Device()
DEFAULT_CPU = Device("cpu")  # where a tensor lies if nobody says otherwise
CPU = Device("cpu")  # where the code asked for it to be
CUDA = Device("cuda")
PINNED = Device("cuda")  # by `.cuda()`, in code whose caller may have no GPU
CALLERS = Device("caller's")  # of a module that nobody is seen to call, and of its input
CALLERS_IF_TENSOR = Device()  # of an unknown value beside those, which may as well be a number

_BY_KIND = {"cpu": CPU, "cuda": CUDA, "mps": Device("mps"), "xpu": Device("xpu")}


def device_named(value: object) -> Device:
    """What torch makes of this as a `device` argument."""
    if type(value) is Device:
        return value
    if type(value) is str:
        return _BY_KIND.get(value.partition(":")[0], ANY_DEVICE)
    return CUDA if type(value) is int and value >= 0 else ANY_DEVICE


def is_accelerator(device: Device) -> bool:
    return device.kind is not None and device.kind != "cpu"


def for_parts(device: Device) -> Device:
    """Of an item or a field of an unknown value that lies there."""
    return (
        CALLERS_IF_TENSOR if is_accelerator(device) or device is CALLERS_IF_TENSOR else ANY_DEVICE
    )


def for_tensor(device: Device) -> Device:
    """Of an unknown value, once it is taken for a tensor."""
    return CALLERS if device is CALLERS_IF_TENSOR else device


def either_device(left: Device, right: Device) -> Device:
    if left is right:
        return left
    return _BY_KIND.get(left.kind or "", ANY_DEVICE) if left.kind == right.kind else ANY_DEVICE


def either_setting(left: Device, right: Device) -> Device:
    """A `torch.device` that is chosen by an undecided test, and so may be a GPU."""
    is_choice = None not in (left.kind, right.kind) and is_accelerator(left) != is_accelerator(
        right
    )
    return CALLERS if is_choice else either_device(left, right)


def show_device(device: Device) -> str:
    return "the CPU" if device.kind == "cpu" else "the GPU"
