"""A module's keys, exactly as torch has them, and what loading other ones does."""

from __future__ import annotations

from dataclasses import dataclass, field

from shapecheck.findings import codes
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models import layers
from shapecheck.interpreter.objects import forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    DictValue,
    FunctionValue,
    Instance,
    ListValue,
    Value,
    has_runs,
    is_number,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes
from shapecheck.tensors.facts import differs
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Unknown

MAX_DEPTH = 24
MAX_SHOWN = 3
UNKNOWN_KEYS = "_has_unknown_keys"

_OWN_WAYS = (
    "state_dict _save_to_state_dict _load_from_state_dict get_extra_state set_extra_state "
    "__setattr__"
).split()
# The prelude's versions of these do not hold torch's tensors under torch's names.
INEXACT = ("Lazy", "AdaptiveLogSoftmaxWithLoss")
_WRAPPER = "module."


@dataclass
class Keys:
    tensors: dict[str, Tensor] = field(default_factory=dict)
    unsure: list[str] = field(default_factory=list)  # any key may be at or below these prefixes

    def is_unsure(self, key: str) -> bool:
        return f"{key}.".startswith(tuple(self.unsure))


def keys_of(frame: Frame, layer: Instance) -> Keys:
    """The parameters and persistent buffers, under each of their names."""
    keys = Keys()
    _collect(frame, layer, "", keys)
    return keys


def _collect(frame: Frame, layer: Instance, prefix: str, keys: Keys) -> None:
    frame.run.budget.spend(1)
    unsaved = layer.cells.get("_unsaved", ())
    if prefix.count(".") > MAX_DEPTH or type(unsaved) is not tuple or _has_own_ways(layer):
        keys.unsure.append(prefix)
        return
    for name, value in _held(layer):
        value = settle(frame.run, value)
        if type(name) is not str or name == OPEN:
            keys.unsure.append(prefix)
        elif name in unsaved:
            continue
        elif layers.is_layer(value):
            _collect(frame, value, f"{prefix}{name}.", keys)
        elif type(value) is Tensor and value.is_registered and not _makes_buffers(layer):
            keys.tensors[prefix + name] = frame.run.current(value)
        elif (
            (type(value) is Tensor and not value.is_numpy)  # a buffer may have been assigned anew
            or (type(value) is Instance and value.cls.is_open)
            or (isinstance(value, Unknown) and not is_number(value))
        ):
            keys.unsure.append(f"{prefix}{name}.")


def _held(layer: Instance) -> list[tuple[Value, Value]]:
    held = [(name, value) for name, value in layer.cells.items() if name != "training"]
    listed, names = layer.cells.get("_members"), layer.cells.get("_names")
    if type(listed) is ListValue and type(names) is ListValue:
        if len(listed.items) != len(names.items) or has_runs(listed.items):
            return [(OPEN, None)]
        pairs = enumerate(zip(names.items, listed.items, strict=True))
        return [(name or str(place), item) for place, (name, item) in pairs] + held
    return [(OPEN, None)] if isinstance(listed, Unknown) else held


def _has_own_ways(layer: Instance) -> bool:
    cls = layer.cls
    if cls.is_open or UNKNOWN_KEYS in layer.cells or "_has_loading_hook" in layer.cells:
        return True
    for base in cls.mro:
        is_modelled = base.module is None or base.module.source.is_prelude
        if UNKNOWN_KEYS in base.cells or (is_modelled and base.name.startswith(INEXACT)):
            return True
        if not is_modelled and any(type(base.cells.get(n)) is FunctionValue for n in _OWN_WAYS):
            return True
    return False


def _makes_buffers(layer: Instance) -> bool:
    """What `nn.Buffer` gives may not be persistent."""
    return any(
        _calls_buffer(base.module.source, base.node)
        for base in layer.cls.mro
        if base.module and base.node and not base.module.source.is_prelude
    )


@queries.kept
def _calls_buffer(source: SourceModule, node: nodes.Class) -> bool:
    bodies = (method.body for method in node.body if isinstance(method, nodes.Function))
    parts = (part for body in bodies for part in queries.walk(body))
    return any(type(part) is nodes.Call and queries.last_name(part) == "Buffer" for part in parts)


@native("_shapecheck.state_of")
def _state_of(frame: Frame, layer: Value) -> Value:
    if not layers.is_layer(layer):
        return Unknown()
    keys = keys_of(frame, layer)
    state: dict[str, Value] = {key: tensor.copy() for key, tensor in keys.tensors.items()}
    return frame.run.heap.new_dict({**state, OPEN: Unknown()} if keys.unsure else state)


@native("_shapecheck.check_state")
def _check_state(frame: Frame, layer: Value, state: Value, strict: Value) -> None:
    state = settle(frame.run, state)
    if not layers.is_layer(layer) or type(state) is not DictValue:
        return
    keys = keys_of(frame, layer)
    given = {key: settle(frame.run, value) for key, value in state.cells.items()}
    name = f"`{layer.cls.name}`"
    for key, own in keys.tensors.items():
        saved = given.get(key)
        if type(saved) is Tensor and _do_not_fit(own, saved := frame.run.current(saved)):
            shapes = f"{show_dims(saved.dims)} but has {show_dims(own.dims)} in {name}"
            _fail(frame, f"`{key}` was saved with shape {shapes}")
            return
    if settle(frame.run, strict) is not True:
        return
    # A checkpoint from before that counter existed is given one.
    needed = (key for key in keys.tensors if not key.endswith("num_batches_tracked"))
    missing = [] if OPEN in given else [key for key in needed if key not in given]
    unexpected = [
        key
        for key, value in given.items()
        if type(key) is str
        and key != OPEN
        and not isinstance(value, Unknown)
        and value is not MISSING
        and key not in keys.tensors
        and not keys.is_unsure(key)
    ]
    parts = [f"lacks {_listed(missing)}"] if missing else []
    parts += [f"has {_listed(unexpected)}, which the model lacks"] if unexpected else []
    if parts:
        _fail(frame, f"the state for {name} {', and '.join(parts)}", _advice(missing, unexpected))


def _do_not_fit(own: Tensor, saved: Tensor) -> bool:
    if own.rank is None or saved.rank is None or (own.rank, saved.rank) == (0, 1):
        return False
    return own.rank != saved.rank or any(map(differs, own.shape, saved.shape))


def _listed(keys: list[str]) -> str:
    more = f" and {len(keys) - MAX_SHOWN} more" if len(keys) > MAX_SHOWN else ""
    return ", ".join(f"`{key}`" for key in keys[:MAX_SHOWN]) + more


def _advice(missing: list[str], unexpected: list[str]) -> str | None:
    if missing and _WRAPPER + missing[0] in unexpected:
        return "it was saved from a parallel wrapper: remove `module.` from the start of each key"
    if unexpected and _WRAPPER + unexpected[0] in missing:
        return "load it into the wrapper's `.module`"
    return None


def _fail(frame: Frame, message: str, advice: str | None = None) -> None:
    failures.report(frame, ViolationError(codes.STATE_DICT_MISMATCH, message, advice))


def lose_keys(frame: Frame, layer: Value) -> None:
    layer = settle(frame.run, layer)
    for arm in (layer.yes, layer.no) if type(layer) is Choice else ():
        lose_keys(frame, arm)
    if layers.is_layer(layer):
        frame.run.heap.write(layer.cells, UNKNOWN_KEYS, True)


@native("torch.nn.consume_prefix_in_state_dict_if_present")
def _consume_prefix(frame: Frame, state_dict: Value, prefix: Value) -> None:
    if type(state_dict) is not DictValue or type(prefix) is not str or OPEN in state_dict.cells:
        forgetting.forget(frame.run, state_dict)
        return
    for key, value in list(state_dict.cells.items()):
        if type(key) is str and key.startswith(prefix):
            frame.run.heap.write(state_dict.cells, key, MISSING)
            frame.run.heap.write(state_dict.cells, key.removeprefix(prefix), value)


_PRUNING = "custom_from_mask identity l1_unstructured ln_structured random_unstructured"
_QUANTIZING = "convert fuse_modules fuse_modules_qat prepare prepare_qat quantize_dynamic"


@native(" ".join(f"torch.nn.utils.prune.{name}" for name in _PRUNING.split()))
@native(" ".join(f"torch.quantization.{name}" for name in _QUANTIZING.split()))
@native(" ".join(f"torch.ao.quantization.{name}" for name in _QUANTIZING.split()))
def _rebuild(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    for value in (*args, *kwargs.values()):
        lose_keys(frame, value)
    return Unknown()
