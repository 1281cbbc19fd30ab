"""What torch refuses: operands on two devices, and arrays made of tensors that NumPy cannot see."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import MODULE_ON_CPU, MODULE_ON_GPU, SHAPE_HAS_AXES
from shapecheck.findings import codes
from shapecheck.rules.placement.operands import (
    Operand,
    Operands,
    collect,
    device_of,
    needs_gradient,
)
from shapecheck.rules.require import ViolationError, refuse
from shapecheck.rules.silent.origins import shaped_by
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS, CPU, DEFAULT_CPU, PINNED, is_accelerator
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.facts import exceeds
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import Source
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Unknown

_MADE_WITH_AXES = frozenset(
    "FloatTensor LongTensor Tensor arange empty expand eye from_numpy full linspace ones rand "
    "randint randn repeat reshape unsqueeze view zeros".split()
)


class MisplacedError(ViolationError):
    """`culprit` is the tensor that is not where it has to be."""

    def __init__(self, culprit: Operand, message: str, help: str) -> None:
        super().__init__(codes.DEVICE_MISMATCH, message, help)
        self.culprit = culprit
        self.origin = culprit.origin if isinstance(culprit, Tensor) else None

    @property
    def mistake(self) -> object:
        """The same for all uses of a tensor that is made on the CPU."""
        origin = self.origin
        while origin is not None and origin.source is not None:
            origin = origin.source
        return self.code, origin.site if origin else self.culprit


class PinnedError(MisplacedError):
    """A tensor is sent to a GPU by name, and meets one that lies wherever its caller likes."""

    def __init__(self, culprit: Operand, other: Operand) -> None:
        message = f"{_name(culprit)} is always on the GPU, but {_name(other)} may be on the CPU"
        super().__init__(culprit, message, "make it with device=x.device, or use .to(x.device)")
        self.is_by_method = device_of(culprit) is PINNED


def together(call: Operands) -> Device:
    """For operators that let a CPU tensor without axes pass as a number."""
    return _shared(call.all(), refuses=True, takes_scalars=True)


def strictly_together(call: Operands) -> Device:
    return _shared(call.all(), refuses=True, takes_scalars=False)


def agreed(call: Operands) -> Device:
    """For operators that may take a mixture."""
    return _shared(call.all(), refuses=False, takes_scalars=True)


def _shared(operands: Sequence[Operand], refuses: bool, takes_scalars: bool) -> Device:
    devices = [device_of(operand) for operand in operands]
    if not devices:
        return ANY_DEVICE
    if devices.count(devices[0]) == len(devices):
        return devices[0]
    on_gpu = [pair for pair in zip(devices, operands, strict=True) if is_accelerator(pair[0])]
    if not on_gpu:
        pairs = zip(devices, operands, strict=True)
        if refuses and any(d is DEFAULT_CPU and _has_axes(each) for d, each in pairs):
            return CPU if CPU in devices else DEFAULT_CPU  # or this call has failed
        named = (device for device in devices if device is not DEFAULT_CPU)
        return ANY_DEVICE if ANY_DEVICE in devices else next(named)
    gpu, moved = next((pair for pair in on_gpu if pair[0] is not CALLERS), on_gpu[0])
    for device, operand in zip(devices, operands, strict=True):
        if not refuses and not is_accelerator(device):
            return ANY_DEVICE
        if device.kind == "cpu" and _has_elements(operand, takes_scalars):
            if _clash(device, gpu):
                raise _left_behind(operand, moved)
            return ANY_DEVICE
    if refuses and gpu.kind == "cuda" and CALLERS in devices and scope().presumed:
        other = operands[devices.index(CALLERS)]
        if _has_axes(moved) and assume(MODULE_ON_CPU):
            raise PinnedError(moved, other)
    return gpu


def _has_elements(operand: Operand, takes_scalars: bool) -> bool:
    tensor = operand if isinstance(operand, Tensor) else operand.tensor
    if isinstance(operand, Unknown) and operand.device is DEFAULT_CPU:
        return assume(SHAPE_HAS_AXES)  # `type` has sent it there
    if tensor is None:
        is_whole = isinstance(operand, Unknown) and conventions.is_tensor(operand.name or "")
        return not takes_scalars or (is_whole and assume(SHAPE_HAS_AXES))
    may_have_axes = bool(tensor.known_tail) or (tensor.rank is None and not takes_scalars)
    if not may_have_axes and isinstance(lead := (tensor.dims or [None])[0], Lead):
        is_shaped = lead.source is Source.AXIS or shaped_by(tensor) in _MADE_WITH_AXES
        return is_shaped and assume(SHAPE_HAS_AXES)
    return may_have_axes and 0 not in tensor.dims


def _has_axes(operand: Operand) -> bool:
    return isinstance(operand, Tensor) and bool(operand.known_tail) and 0 not in operand.dims


def _clash(cpu: Device, gpu: Device) -> bool:
    """Code that names the CPU may be told another device by a caller that has a GPU."""
    return (gpu is not CALLERS or cpu is DEFAULT_CPU) and _is_on_gpu(gpu)


def _is_on_gpu(device: Device) -> bool:
    if not is_accelerator(device):
        return False
    return not (device is CALLERS or scope().presumed) or assume(MODULE_ON_GPU)


def _left_behind(behind: Operand, moved: Operand) -> MisplacedError:
    if isinstance(behind, Tensor) and behind.is_registered:
        return MisplacedError(
            behind,
            f"a layer's weights are on the CPU, but {_name(moved)} is on the GPU",
            "call .to(device) on the model, and keep layers in nn.ModuleList or nn.ModuleDict",
        )
    is_layer = isinstance(moved, Tensor) and moved.is_registered
    other = "the layer's weights are" if is_layer else f"{_name(moved, 'the other operand')} is"
    return MisplacedError(
        behind,
        f"{_name(behind)} is on the CPU, but {other} on the GPU",
        "pass device= where it is made, assign the result of .to(device), or register a buffer",
    )


def _name(operand: Operand, otherwise: str = "a tensor") -> str:
    name = scope().name_of(operand) if isinstance(operand, Tensor) else operand.name
    return f"`{name}`" if name else otherwise


def indexed(call: Operands) -> Device:
    """An index on the CPU suits any tensor, and one without axes is read as a number."""
    device = device_of(call.first)
    if device.kind == "cpu":
        for index in collect(call.args[1:], []):
            is_direct = index is call.args[1] or (
                type(call.args[1]) is tuple and any(index is part for part in call.args[1])
            )
            if is_direct and _has_elements(index, True) and _clash(device, device_of(index)):
                raise MisplacedError(
                    call.first,
                    f"{_name(call.first)} is on the CPU, but its index is on the GPU",
                    "move the tensor to the index's device, or the index to the CPU",
                )
    return device


def stored(call: Operands) -> Device:
    """Assignment to a slice copies between devices, but not that through a mask or an index."""
    if len(call.args) == 3 and type(value := call.args[2]) is Tensor:
        parts = call.args[1] if type(call.args[1]) is tuple else call.args[1:2]
        is_put = any(type(part) is Tensor and _has_axes(part) for part in parts)
        is_behind = is_put and device_of(value).kind == "cpu"
        if is_behind and any(exceeds(size, 1) for size in value.known_tail):
            _shared(collect([call.first, value], []), refuses=True, takes_scalars=True)
    return device_of(call.first)


def compared(call: Operands) -> Device:
    """`max` and `min`, which take a second tensor or an axis."""
    is_binary = len(call.args) == 2 and type(call.args[1]) is Tensor and _has_axes(call.args[1])
    return together(call) if is_binary else device_of(call.first)


def packed(call: Operands) -> Device:
    lengths = call.args[1]
    if isinstance(lengths, Tensor | Unknown) and _is_on_gpu(device_of(lengths)):
        message = f"the lengths of packed sequences must be on the CPU, but {_name(lengths)} is not"
        raise MisplacedError(lengths, message, "call .cpu() on the lengths")
    return device_of(call.first)


def exported(call: Operands) -> Device:
    if call.kwargs.get("force", False) is False:
        require_plain_memory(call.args[:1])
    return ANY_DEVICE


def require_plain_memory(values: Iterable[object]) -> None:
    """These are about to be turned into NumPy arrays."""
    for tensor in collect(values, []):
        if not isinstance(tensor, Tensor) and (tensor.from_caller or type(tensor) is not Unknown):
            continue
        if _is_on_gpu(device_of(tensor)):
            raise MisplacedError(
                tensor,
                f"{_name(tensor)} is on the GPU, so it cannot become a NumPy array",
                f"call {'.detach()' * needs_gradient(tensor)}.cpu() on it first",
            )
        if needs_gradient(tensor):
            refuse(
                codes.ATTACHED_GRADIENT,
                f"{_name(tensor)} requires a gradient, so it cannot become a NumPy array",
                "call .detach() on it first, or compute it under torch.no_grad()",
            )
