"""Functions of numbers, which keep sizes symbolic where they can."""

from __future__ import annotations

import keyword
import math
from collections.abc import Callable
from functools import reduce

from shapecheck.interpreter.flow.conditions import as_value
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.models.sequences import operation
from shapecheck.interpreter.objects import arithmetic, calls, iteration, tensor_calls, truthiness
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Derived,
    Value,
    has_runs,
    is_constant,
    is_integer,
    is_number,
    size_of,
)
from shapecheck.interpreter.values.table import CLASSES, NATIVES, constructor, native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.rules import pooled
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.pools import Pool, draw
from shapecheck.tensors.sizes import Poly, Size, ceil_divide, exact_quotient, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Element, Number, Unknown

MAX_DIGITS = 40


def _known(value: Value) -> Value:
    if isinstance(value, NumpyScalar) and value.value is not None:
        return value.value
    return resolve(value) if type(value) is Poly else value


def _on_host(frame: Frame, function: Callable[..., Value], *args: Value) -> Value:
    try:
        result = function(*args)
    except (ValueError, OverflowError, ZeroDivisionError, TypeError):
        return exceptions.python_error(frame, "ValueError")
    is_huge = type(result) is int and result.bit_length() > arithmetic.MAX_BITS
    return Number(Kind.INTEGER) if is_huge else result


def _as_ratio(value: Value) -> tuple[Size, Size] | None:
    """A float made from integers, such as `h / 2` or `dim * 4.0`, as a fraction of sizes."""
    if type(value) is float and math.isfinite(value) and abs(value) < 1 << 20:
        ratio = value.as_integer_ratio()
        return ratio if ratio[1] <= 64 else None
    if is_integer(value) and (size := size_of(value)) is not None:
        return size, 1
    if type(value) is Derived and value.operator in ("*", "/"):
        left, right = map(_as_ratio, value.operands)
        if left and right:
            top, bottom = right if value.operator == "*" else right[::-1]
            return (left[0] * top, left[1] * bottom) if bottom != 0 else None
    return None


def _rounded(frame: Frame, value: Value, how: Callable[..., int]) -> Value:
    value = _known(value)
    if isinstance(value, int | float) or (type(value) is str and len(value) < MAX_DIGITS):
        return _on_host(frame, how, value)
    if (ratio := _as_ratio(value)) is not None:
        exact = exact_quotient(resolve(ratio[0]), resolve(ratio[1]))
        if ratio[1] == 1 or exact is not None:
            return ratio[0] // ratio[1] if exact is None or ratio[1] == 1 else exact
        if how is math.ceil:
            return ceil_divide(*ratio)
        if how is math.floor or (how is int and at_most(0, ratio[0])):
            return ratio[0] // ratio[1]
    if isinstance(value, Unknown):
        return frame.run.derive("int", value, how.__name__).as_size()
    return opaque(least=None)


@constructor("int")
def _int(frame: Frame, value: Value = 0) -> Value:
    if (pool := pooled.pool_of(value)) and pool.span:
        return pooled.as_label(value)
    return _rounded(frame, value, int)


@native("math.floor")
def _floor(frame: Frame, value: Value) -> Value:
    return _rounded(frame, value, math.floor)


@native("math.ceil")
def _ceil(frame: Frame, value: Value) -> Value:
    return _rounded(frame, value, math.ceil)


@native("round")
def _round(frame: Frame, number: Value, ndigits: Value = None) -> Value:
    if type(number) is float and type(ndigits) is int:
        return _on_host(frame, round, number, ndigits)
    return _rounded(frame, number, round) if ndigits is None else Number()


@constructor("float")
def _float(frame: Frame, value: Value = 0.0) -> Value:
    if is_constant(value := _known(value)):
        return _on_host(frame, float, value)
    return frame.run.derive("*", value, 1.0) if is_number(value) else Number(Kind.FLOAT)


@constructor("bool")
def _bool(frame: Frame, value: Value = False) -> Value:
    return as_value(frame.run, truthiness.test(frame, value))


@native("abs")
def _abs(frame: Frame, value: Value) -> Value:
    if type(value) is Tensor:
        return tensor_calls.special(frame, "__abs__", value)
    if isinstance(value, int | float):
        return abs(value)
    if type(value) is Poly:
        return value if at_most(0, value) else opaque(least=0)
    return Number() if is_number(value) else Unknown()


@native("divmod")
def _divmod(frame: Frame, left: Value, right: Value) -> Value:
    return arithmetic.binary(frame, "//", left, right), arithmetic.binary(frame, "%", left, right)


def _extremum(name: str, host: Callable[..., Value]) -> None:
    def pick(frame: Frame, left: Value, right: Value) -> Value:
        sizes = [size_of(side) for side in (left, right) if is_integer(side)]
        if len(sizes) == 2 and sizes[0] is not None and sizes[1] is not None:
            for low, high in ((sizes[0], sizes[1]), (sizes[1], sizes[0])):
                if at_most(low, high):
                    return low if host is min else high
            found = frame.run.derive("int", left, right, name)
            found.from_caller = False
            return found.as_size()
        both_numbers = is_number(left) and is_number(right)
        return frame.run.derive("number", left, right, name) if both_numbers else Unknown()

    @native(name)
    def extremum(frame: Frame, *args: Value, key: Value = None, default: Value = MISSING) -> Value:
        items = iteration.consume(frame, args[0]) if len(args) == 1 else args
        if not items:
            return Unknown() if default is MISSING else default
        if has_runs(items):
            item = any_of(frame.run, items)()
            if type(item) is Poly:  # as the longest text of a batch
                return opaque(least=0 if at_most(0, item) else None)
            if type(item) is Tensor or key is not None:
                return item
            return Number() if is_number(item) else Unknown()
        keys = [
            _known(item if key is None else calls.call(frame, key, [item], {})) for item in items
        ]
        if is_constant(tuple(keys)):
            return _on_host(frame, lambda: items[host(range(len(items)), key=keys.__getitem__)])
        if key is not None or all(type(item) is Tensor for item in items):
            return any_of(frame.run, items)()
        return reduce(lambda left, right: pick(frame, left, right), items)


def _of_numbers(name: str, kind: str) -> None:
    @native(f"math.{name}")
    def function(frame: Frame, *args: Value) -> Value:
        known = tuple(map(_known, args))
        if is_constant(known):
            return _on_host(frame, getattr(math, name), *known)
        return frame.run.derive(kind, *known, name)


_extremum("min", min)
_extremum("max", max)
for _name in ("sqrt log log2 log10 log1p exp pow sin cos tan tanh atan erf fabs radians").split():
    _of_numbers(_name, "float")
for _name in ("gcd", "lcm", "isqrt", "trunc"):
    _of_numbers(_name, "int")
for _name in ("pi", "e", "inf", "nan", "tau"):
    NATIVES[f"math.{_name}"] = getattr(math, _name)
    if _name != "tau":
        NATIVES[f"torch.{_name}"] = getattr(math, _name)
for _symbol, (_name, _) in arithmetic.OPERATORS.items():
    NATIVES[f"operator.{_name}{'_' * keyword.iskeyword(_name)}"] = operation(_symbol)
NATIVES["builtins.pow"] = operation("**")
for _name in ("int", "float"):  # NumPy had these until 1.24
    NATIVES[f"numpy.{_name}"] = CLASSES[_name]
NATIVES["torch.newaxis"] = None
NATIVES["builtins.Ellipsis"] = ...


@native("random.random random.uniform random.gauss time.time time.perf_counter")
def _some_float(frame: Frame, *bounds: Value) -> Value:
    return Number(Kind.FLOAT)


@native("random.randint random.randrange")
def _drawn_integer(frame: Frame, *bounds: Value) -> Value:
    drawn = draw(Pool((None,)))
    if len(bounds) > 1 and type(bounds[0]) is int and bounds[0] > 0 and len(bounds) < 3:
        for part in drawn.symbols:
            part.least = bounds[0] + 1  # the value is one less than its symbol
    return drawn


@native("id hash")
def _some_integer(frame: Frame, *bounds: Value) -> Value:
    return opaque(least=None)


def _test_of_floats(name: str) -> None:
    @native(f"math.{name}")
    def test(frame: Frame, value: Value) -> Value:
        return getattr(math, name)(value) if isinstance(value, int | float) else Element(Kind.BOOL)


for _name in ("isnan", "isinf", "isfinite"):
    _test_of_floats(_name)
