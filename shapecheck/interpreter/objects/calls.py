"""Calling a value of any kind."""

from __future__ import annotations

from functools import partial

from shapecheck.certainty import assumptions
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import (
    alternatives,
    attributes,
    classes,
    forgetting,
    tensor_calls,
    unproven,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    Derived,
    FunctionValue,
    Instance,
    Keywords,
    Native,
    Operator,
    Unbound,
    Value,
    has_runs,
    payload_of,
)
from shapecheck.interpreter.values.table import is_self_contained
from shapecheck.tensors.dtypes import DType
from shapecheck.tensors.unknowns import Unknown


def call(frame: Frame, callee: Value, args: list[Value], kwargs: Keywords) -> Value:
    kind = type(callee)
    if kind is Bound:
        callee, args = callee.function, [callee.receiver, *args]
        kind = type(callee)
    if kind is FunctionValue:
        return frame.run.evaluator.run_function(frame, callee, args, kwargs)
    if kind is Operator and callee.name in alternatives.JOINING and args:
        join = partial(tensor_calls.apply, frame, callee.name, callee.rules)
        return alternatives.for_each(frame, args[0], lambda items: join([items, *args[1:]], kwargs))
    if kind is Operator:
        if callee.name in alternatives.SQUEEZING and len(args) == 1 and not kwargs:
            args = [*args, *alternatives.unit_axes(frame, args[0])]
        return tensor_calls.apply(frame, callee.name, callee.rules, args, kwargs)
    if kind is Native:
        return _call_native(frame, callee, args, kwargs)
    if kind is ClassValue:
        return classes.instantiate(frame, callee, args, kwargs)
    if kind is Instance:
        return _call_instance(frame, callee, args, kwargs)
    if kind is Unbound or kind is Bound:
        return call(frame, callee if kind is Bound else callee.function, args, kwargs)
    if kind is DType:
        return tensor_calls.by_name(frame, "_shapecheck.numpy_cast", callee, *args)
    settled = settle(frame.run, callee)
    if settled is not callee:
        return call(frame, settled, args, kwargs)
    if kind is Choice:
        return paths.split(frame, callee, lambda arm: call(frame, arm, args, kwargs))
    if kind is Derived and callee.operator == "member":
        return unproven.call_method(frame, callee, args, kwargs)
    return forgetting.unknown_call(frame, callee, args, kwargs)


def call_method(frame: Frame, instance: Instance, name: str, *args: Value) -> Value:
    """Call a special method, which Python looks up on the class."""
    member = instance.cls.lookup(name)
    method = Unknown() if member is MISSING else attributes.from_class(frame, instance, member)
    return call(frame, method, list(args), {})


def _call_instance(frame: Frame, instance: Instance, args: list[Value], kwargs: Keywords) -> Value:
    member = instance.cls.lookup("__call__")
    if member is MISSING and instance.cls.is_open and frame.run.assume(assumptions.PLAIN_BASE):
        member = instance.cls.lookup("forward")
    if member is MISSING:
        return forgetting.unknown_call(frame, instance, args, kwargs)
    return call(frame, attributes.from_class(frame, instance, member), args, kwargs)


def _call_native(frame: Frame, native: Native, args: list[Value], kwargs: Keywords) -> Value:
    frame.run.budget.spend(1)
    if frame.run.memory.reads is not None and not is_self_contained(native):
        frame.run.memory.spoiled += 1
    if not native.takes_runs and (OPEN in kwargs or has_runs(args)):
        return forgetting.unknown_call(frame, native, args, kwargs)
    if native.receiver is not None and args and not isinstance(args[0], native.receiver):
        args = [payload_of(args[0]), *args[1:]]
        if not isinstance(args[0], native.receiver):
            return forgetting.unknown_call(frame, native, args, kwargs)
    try:
        return native.function(frame, *args, **kwargs)
    except TypeError as error:
        if error.__traceback__ is None or error.__traceback__.tb_next is not None:
            raise
    return forgetting.unknown_call(frame, native, args, kwargs)  # the arguments did not fit
