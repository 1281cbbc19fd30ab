"""What all NumPy rules share: their registration, and the reading of their arguments."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from shapecheck.rules.apply import apply_rules
from shapecheck.rules.numpy.dtypes import dtype_of_scalar, promote
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.registry import CheckT, Form, all_rules, rule
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, DType, Kind, either_dtype
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import at_most, either
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS, CONTIGUOUS, OPAQUE, Layout
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Many, UndecidedError, Unknown

MAX_NESTING = 32


def numpy_rule(names: str, form: Form = Form.CALL) -> Callable[[CheckT], CheckT]:
    """Register a rule that reports nothing. A bare `sum` means both `np.sum` and `ndarray.sum`."""
    full = [
        spelling
        for name in names.split()
        for spelling in ([name] if "." in name else [f"np.{name}", f"ndarray.{name}"])
    ]

    def register(check: CheckT) -> CheckT:
        @functools.wraps(check)
        def quietly(*args: Any, **kwargs: Any) -> Any:
            warnings = scope().warnings
            count = len(warnings)
            try:
                return check(*args, **kwargs)
            except ViolationError:
                raise UndecidedError from None
            finally:
                del warnings[count:]

        # An undecided result must not be taken for a torch tensor.
        quietly.__annotations__ = {**check.__annotations__, "return": object}
        rule(" ".join(full), form=form)(quietly)
        return check

    return register


def new_array(dims: Sequence[Size | Lead], dtype: DType, layout: Layout = CONTIGUOUS) -> Tensor:
    return Tensor(dims, dtype, layout, is_numpy=True)


def unknown_array(dtype: DType = ANY_DTYPE, layout: Layout = OPAQUE) -> Tensor:
    return new_array((Lead(),), dtype, layout)


def unwrapped(array: Tensor) -> Tensor | NumpyScalar:
    """Computations give a scalar where their result has no axes."""
    return NumpyScalar(array.dtype) if array.rank == 0 else array


def copied_layout(*sources: Tensor) -> Layout:
    """NumPy lays out most results like their operands."""
    if any(source.layout.options is not None for source in sources):
        return OPAQUE
    return ASSUMED_CONTIGUOUS if any(source.layout.assumed for source in sources) else CONTIGUOUS


def as_array(value: object) -> Tensor:
    """An argument as an array. Tensors and unknown objects, such as tables, may answer in kind."""
    if isinstance(value, Tensor):
        if not value.is_numpy:
            raise UndecidedError
        return value
    if not isinstance(value, Scalar | tuple | list | range):
        raise UndecidedError
    return converted(value)


def converted(value: object, depth: int = 0) -> Tensor:
    """As `np.asarray`."""
    if isinstance(value, Tensor):
        return new_array(value.dims, value.dtype, value.layout)
    if isinstance(value, Scalar):
        return new_array((), dtype_of_scalar(value))
    if isinstance(value, str | bytes):
        return new_array((), ANY_DTYPE)
    if isinstance(value, range) and value:
        return new_array(((value[-1] - value[0]) // value.step + 1,), INT64)
    if isinstance(value, tuple | list) and depth < MAX_NESTING:
        return _from_sequence(value, depth)
    return unknown_array(value.cast_to if isinstance(value, Unknown) else ANY_DTYPE)


def _from_sequence(items: Sequence[object], depth: int) -> Tensor:
    if not items:
        return new_array((0,), dtype_of_scalar(0.0))
    listed = [converted(item, depth + 1) for item in items if not isinstance(item, Many)]
    repeated = [converted(item.element(), depth + 1) for item in items if isinstance(item, Many)]
    if listed:
        dtype = promote(*(row.dtype for row in listed))
        dtype = either_dtype(dtype, promote(dtype, *(row.dtype for row in repeated)))
    else:
        dtype = functools.reduce(either_dtype, (row.dtype for row in repeated))
    shapes = {row.shape for row in listed or repeated if row.rank is not None}
    if len({len(shape) for shape in shapes}) != 1 or (
        not listed and any(row.rank is None for row in repeated)
    ):
        return unknown_array(dtype, CONTIGUOUS)
    sizes = [functools.reduce(either, column) for column in zip(*shapes, strict=True)]
    return new_array((len(listed) + opaque(least=0) if repeated else len(listed), *sizes), dtype)


def as_size(value: object) -> Size:
    if isinstance(value, Unknown) and value.kind is not Kind.FLOAT:
        value = value.as_size()
    elif isinstance(value, Tensor) and value.rank in (0, None):
        return opaque(least=0)
    if not isinstance(value, int | Poly) or at_most(value, -1):
        raise UndecidedError
    return value


def as_dims(shape: object) -> Dims:
    """A `shape=` or `size=` argument: one size, or a sequence of them."""
    if isinstance(shape, Tensor) or (isinstance(shape, Unknown) and not shape.is_number):
        return (Lead(),)
    dims: list[Size | Lead] = []
    for item in shape if isinstance(shape, tuple | list) else [shape]:
        if isinstance(item, Many):
            dims = [item if isinstance(item, Lead) and not dims else Lead()]
        else:
            dims.append(as_size(item))
    return tuple(dims)


def like_torch(name: str, dtype: DType, *args: object, **kwargs: object) -> Tensor:
    """The shape and strides that a torch operator gives, for where NumPy gives the same."""
    result = apply_rules(all_rules()[name], [_untyped(arg) for arg in args], kwargs).result
    if not isinstance(result, Tensor):
        return unknown_array(dtype)
    return new_array(result.dims, dtype, result.layout)


def _untyped(value: object) -> object:
    """Arrays as tensors of unknown dtype, which torch's rules about dtypes then leave alone."""
    if isinstance(value, list):
        return [_untyped(item) for item in value]
    if type(value) is Many:
        return Many(lambda: _untyped(value.element()))
    if isinstance(value, Tensor) and value.is_numpy:
        return Tensor(value.dims, ANY_DTYPE, value.layout)
    return value
