"""Functions that wrap, copy or pass on a value without changing what it computes."""

from __future__ import annotations

import dataclasses

from shapecheck.certainty import conventions
from shapecheck.interpreter.models.layers import UNLISTED, is_layer
from shapecheck.interpreter.models.pretrained import state_dicts
from shapecheck.interpreter.models.sequences import fold
from shapecheck.interpreter.objects import (
    attributes,
    calls,
    classes,
    forgetting,
    iteration,
    mappings,
)
from shapecheck.interpreter.objects.builtin_attributes import object_with
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Bound,
    Choice,
    DictValue,
    External,
    FunctionValue,
    Instance,
    ListValue,
    Native,
    Value,
    has_runs,
    queries,
)
from shapecheck.interpreter.values.table import NATIVES, native
from shapecheck.interpreter.verdicts.passing_on import passes_on
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import ANY_FLOAT, DType
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_TRANSPARENT = (
    "abc.abstractmethod functools.update_wrapper functools.total_ordering "
    "jaxtyping.jaxtyped torch.compile torch.compiler.disable torch._dynamo.disable "
    "torch.fx.wrap torch.jit.export torch.jit.ignore torch.jit.script torch.jit.script_if_tracing "
    "torch.jit.script_method torch.jit.unused torch.nn.utils.spectral_norm "
    "torch.nn.utils.parametrizations.spectral_norm typing.final "
    "torch.autograd.function.once_differentiable typing.no_type_check typing.overload "
    "typing.override typing.runtime_checkable enum.unique"
)

_STATE_HOOKS = ("__getstate__", "__setstate__")
_WATCHERS = frozenset({"datetime", "logger", "logging", "print", "time"})


@native(_TRANSPARENT, takes_runs=True)
def _same(frame: Frame, value: Value = None, /, *args: Value, **kwargs: Value) -> Value:
    """Called with only settings, such a function returns a decorator."""
    state_dicts.lose_keys(frame, value)  # a layer that is normed or compiled gets other keys
    return IDENTITY if value is None else value


IDENTITY = Native("identity", _same, takes_runs=True)


@native("torch.nn.utils.weight_norm torch.nn.utils.parametrizations.weight_norm", takes_runs=True)
def _gains_parameters(frame: Frame, module: Value = None, *args: Value, **kwargs: Value) -> Value:
    if is_layer(module):
        frame.run.heap.write(module.cells, UNLISTED, True)
    return _same(frame, module)


@native("functools.wraps typing.dataclass_transform typing.deprecated", takes_runs=True)
def _decorator(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    return IDENTITY


@native("functools.lru_cache")
def _lru_cache(frame: Frame, maxsize: Value = None, typed: Value = False) -> Value:
    return _cache(frame, maxsize) if type(maxsize) is FunctionValue else NATIVES["functools.cache"]


@native("functools.cache")
def _cache(frame: Frame, function: Value) -> Value:
    """All callers share a result, so one that can be changed may have been."""

    def cached(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
        result = calls.call(frame, function, list(args), kwargs)
        forgetting.forget(frame.run, result)
        return result

    return Native("cached", cached, takes_runs=True)


@native("typing.cast torch.jit.annotate")
def _cast(frame: Frame, kind: Value, value: Value) -> Value:
    return value


@native("torch.utils.checkpoint.checkpoint", takes_runs=True)
def _checkpoint(frame: Frame, function: Value, /, *args: Value, **kwargs: Value) -> Value:
    own = ("use_reentrant", "context_fn", "determinism_check", "debug", "preserve_rng_state")
    return calls.call(
        frame, function, list(args), {k: v for k, v in kwargs.items() if k not in own}
    )


@native("torch.utils.checkpoint.checkpoint_sequential")
def _checkpoint_sequential(
    frame: Frame, functions: Value, segments: Value, input: Value, *rest: Value, **options: Value
) -> Value:
    apply = Native("apply", lambda frame, value, function: calls.call(frame, function, [value], {}))
    steps = iteration.items_of(frame, functions)
    return Unknown() if has_runs(steps) else fold(frame, apply, steps, input)


@native("torch.amp.GradScaler torch.cuda.amp.GradScaler", takes_runs=True)
def _gradient_scaler(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    return object_with(frame, scale=IDENTITY, step=External("torch.optim.Optimizer", True))


@native("contextlib.contextmanager")
def _contextmanager(frame: Frame, function: Value) -> Value:
    """The generator is not run. What it may change is forgotten, unless it only times or logs."""
    if type(function) is not FunctionValue:
        return Unknown()
    parts = list(queries.walk(function.node.body))
    if "set_default_dtype" in map(queries.last_name, parts):
        return Native("manager", _blur_default_dtype, takes_runs=True)
    names = {queries.last_name(part) or "" for part in parts}
    swallows = any(map(conventions.expects_errors, names)) or any(
        type(part) is nodes.Try and not all(map(passes_on, part.handlers)) for part in parts
    )
    kind = "suppress" if swallows else "autocast" if "autocast" in names else "manager"
    only_watches = not any(
        type(part) is nodes.Declare
        or (type(part) is nodes.Call and queries.root_name(part.function) not in _WATCHERS)
        for part in parts
    ) and not any(
        any(queries.changed_objects(s)) for s in queries.statements_in(function.node.body)
    )

    def enter(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
        if not only_watches:
            is_method = function.scope.owner is not None and bool(args)
            callback = Bound(function, args[0]) if is_method else function
            forgetting.unknown_call(frame, Unknown(), [callback, *args[is_method:]], kwargs)
        is_plain = only_watches or kind != "manager"
        return External(f"builtins.{kind}", is_result=True) if is_plain else Unknown()

    return Native("manager", enter, takes_runs=True)


def _blur_default_dtype(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    frame.run.learn(DType, ANY_FLOAT)
    return Unknown()


@native("torch.nn.utils.parametrize.register_parametrization")
def _parametrize(
    frame: Frame,
    module: Value,
    tensor_name: Value,
    parametrization: Value,
    *,
    unsafe: Value = False,
) -> Value:
    """Only an unsafe parametrization may change the tensor's shape or dtype."""
    _gains_parameters(frame, module)
    if unsafe is not False and type(tensor_name) is str:
        attributes.store(frame, module, tensor_name, Unknown())
    return module


def _switched_off(frame: Frame, /, *args: Value) -> bool:
    return False


# Code is checked as it runs eagerly.
for _name in (
    "jit.is_scripting jit.is_tracing compiler.is_compiling compiler.is_exporting "
    "_dynamo.is_compiling onnx.is_in_onnx_export _C._get_tracing_state "
    "overrides.has_torch_function overrides.has_torch_function_variadic"
).split():
    NATIVES[f"torch.{_name}"] = Native(_name, _switched_off)


@native("copy.copy")
def _copy(frame: Frame, value: Value) -> Value:
    if is_layer(value):  # the copy shares the tables of layers and parameters, but no more
        forgetting.forget(frame.run, value)
    return _copied(frame, value, None)


@native("copy.deepcopy")
def _deepcopy(frame: Frame, value: Value, memo: Value = None) -> Value:
    return _copied(frame, value, {})


def _copied(frame: Frame, value: Value, memo: dict[int, Value] | None) -> Value:
    """A copy, which is deep if there is a memo of what has been copied so far."""
    run = frame.run

    def inner(part: Value) -> Value:
        return part if memo is None else _copied(frame, part, memo)

    if type(value) is Tensor:
        tensor = run.current(value).copy()
        tensor.is_registered, tensor.origin = value.is_registered, value.origin
        if watcher := run.evaluator.watcher:
            watcher.note_copy(value, tensor)
        return tensor
    if type(value) is tuple:
        return tuple(map(inner, value))
    if type(value) is Bound:
        return Bound(value.function, inner(value.receiver))
    if type(value) is Choice:
        return Choice(
            value.condition, _copied(frame, value.yes, memo), _copied(frame, value.no, memo)
        )
    if not isinstance(value, ListValue | DictValue | Instance) or _is_enum_member(value):
        return value
    if memo is not None and id(value) in memo:
        return memo[id(value)]
    run.budget.spend(1 + len(value.cells) // 4)
    if type(value) is Instance and (own := _own_copy(frame, value, memo)) is not MISSING:
        return own
    copy: Value = dataclasses.replace(value, cells=run.heap.new_cells(value.cells.role))
    if memo is not None:
        memo[id(value)] = copy
    copy.cells.update({key: inner(item) for key, item in value.cells.items()})
    if type(value) is Instance:
        copy.payload = _copied(frame, value.payload, memo)
    return copy


def _own_copy(frame: Frame, value: Instance, memo: dict[int, Value] | None) -> Value:
    """The copy that a class makes in its own way, if it has one."""
    run = frame.run

    def has(name: str) -> bool:
        found = value.cls.lookup(name)
        return type(found) is FunctionValue and not found.scope.module.source.is_prelude

    if has("__copy__") and memo is None:
        return calls.call_method(frame, value, "__copy__")
    if has("__deepcopy__") and memo is not None:
        return calls.call_method(frame, value, "__deepcopy__", run.heap.new_dict())
    if has("__reduce__") or has("__reduce_ex__"):
        return Unknown() if memo is not None else forgetting.unknown_call(frame, value, [value], {})
    if is_layer(value) or value.payload is not None or not any(map(has, _STATE_HOOKS)):
        return MISSING
    copy = classes.allocate(run, value.cls)
    if memo is not None:
        memo[id(value)] = copy
    state = run.heap.new_dict(value.cells)
    state = calls.call_method(frame, value, "__getstate__") if has("__getstate__") else state
    state = _copied(frame, state, memo)
    if has("__setstate__"):
        calls.call_method(frame, copy, "__setstate__", state)
    else:
        mappings.update(frame, DictValue(copy.cells), state)
    return copy


def _is_enum_member(value: Value) -> bool:
    return type(value) is Instance and "_members_" in value.cls.cells
