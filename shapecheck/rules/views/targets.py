"""Read the shape that a call asks for, and fit it to the elements that there are."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError, refuse, require
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import agree, divides, resolve
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import (
    Poly,
    Size,
    Source,
    common_factor,
    exact_quotient,
    opaque,
    product,
)
from shapecheck.tensors.tensor import Dims, Tensor, resolve_dims, show_dims, show_size
from shapecheck.tensors.unknowns import Lead, Many, UndecidedError, Unknown


def requested_dims(arguments: Sequence[object]) -> Dims:
    """The sizes in `(2, 3)` or `((2, 3),)`. What precedes an unknown run of them is lost in it."""
    if len(arguments) == 1:
        (only,) = arguments
        if isinstance(only, tuple | list):
            arguments = only
        elif _may_be_several(only):
            return (Lead(),)
    dims: list[Size | Lead] = []
    for argument in arguments:
        run = resolve_dims((argument,)) if isinstance(argument, Lead) else (argument,)
        for item in run:
            if isinstance(item, Many):
                dims = [item if isinstance(item, Lead) and not dims else Lead()]
            else:
                dims.append(as_size(item))
    return tuple(dims)


def _may_be_several(value: object) -> bool:
    if isinstance(value, Tensor):
        return value.rank != 0
    return isinstance(value, Unknown) and not value.is_number


def as_size(value: object) -> Size:
    if isinstance(value, float) or (isinstance(value, Unknown) and value.kind is Kind.FLOAT):
        refuse(
            codes.INVALID_ARGUMENT,
            "a size must be an integer, but this one is a float",
            "divide with // instead of /",
        )
    if isinstance(value, Unknown):
        value = value.as_size()
    if isinstance(value, Tensor):
        return opaque(least=None)
    if not isinstance(value, int | Poly):
        raise UndecidedError
    resolved = resolve(value)
    return int(resolved) if isinstance(resolved, int) and resolved < 0 else value


def may_be_minus_one(size: Size) -> bool:
    """A number that was not followed may be the placeholder, and then it is no axis's size."""
    size = resolve(size)
    lone = size.symbol if isinstance(size, Poly) else None
    return lone is not None and lone.least is None and lone.source is Source.OPAQUE


def some_multiple(size: Size, input: Tensor) -> Size:
    """A size that the input's unknown axes decide. Unnamed factors would only clutter messages."""
    leads, _ = split_lead(input.dims)
    factor = leads[0].new_axis() if leads else opaque()
    return factor * (common_factor(size)[1] if "?" in str(size) else size)


def split_lead(dims: Dims) -> tuple[tuple[Lead, ...], Shape]:
    leads = tuple(size for size in dims[:1] if isinstance(size, Lead))
    return leads, tuple(size for size in dims if not isinstance(size, Lead))


def fitted_dims(input: Tensor, requested: Dims) -> Dims:
    """The requested shape with its -1 worked out, if it can hold the input's elements."""
    (own_lead, own), (lead, sizes) = split_lead(input.dims), split_lead(requested)
    if own_lead == lead:
        return (*lead, *fitted_sizes(input, own, sizes, requested))
    sizes = _without_placeholders(sizes)
    if -1 in sizes:
        rest = product(size for size in sizes if size != -1)
        known = None if lead else exact_quotient(resolve(product(own)), resolve(rest))
        known = 0 if 0 in own else known
        inferred = some_multiple(1 if known is None else known, input)
        return (*lead, *(inferred if size == -1 else size for size in sizes))
    if not lead and not divides(product(own), product(sizes)):
        raise _wrong_count(input, requested, f"a multiple of {show_size(product(own))}", sizes)
    return (*lead, *sizes)


def fitted_sizes(input: Tensor, old: Shape, new: Shape, requested: Dims) -> Shape:
    """`new` with its -1 worked out, if it can stand for the input's axes `old`."""
    new, count = _without_placeholders(new), product(old)
    if -1 not in new:
        is_empty = 0 in input.known_tail and 0 in requested
        if not is_empty and not agree(count, product(new)):
            raise _wrong_count(input, requested, show_size(count), new)
        return new
    rest = product(size for size in new if size != -1)
    require(
        resolve(rest) != 0,
        codes.ELEMENT_COUNT,
        lambda: f"the -1 in {show_dims(requested)} could be any size, since the rest is empty",
        "give that size explicitly",
    )
    inferred = exact_quotient(count, rest)
    if inferred is None:
        require(
            divides(rest, count),
            codes.ELEMENT_COUNT,
            lambda: (
                f"cannot reshape {input} to {show_dims(requested)}: "
                f"{show_size(count)} elements do not divide into groups of {show_size(rest)}"
            ),
            "the sizes beside the -1 must multiply to a divisor of the number of elements",
        )
        inferred = resolve(count) // resolve(rest)
    return tuple(inferred if size == -1 else size for size in new)


def _without_placeholders(sizes: Shape) -> Shape:
    """Leaves at most one negative number, an explicit -1."""
    for size in sizes:
        if isinstance(size, int) and size < -1:
            refuse(codes.INVALID_ARGUMENT, f"{size} is not a valid size in {show_dims(sizes)}")
    require(
        sizes.count(-1) < 2,
        codes.ELEMENT_COUNT,
        lambda: f"only one size in {show_dims(sizes)} can be -1",
        "give the others explicitly",
    )
    return sizes if -1 in sizes else tuple(opaque() if may_be_minus_one(s) else s for s in sizes)


def _wrong_count(input: Tensor, requested: Dims, count: str, sizes: Shape) -> ViolationError:
    return ViolationError(
        codes.ELEMENT_COUNT,
        f"cannot reshape {input} to {show_dims(requested)}: "
        f"{count} elements against {show_size(product(sizes))}",
        "the sizes must multiply to the same number; -1 stands for whatever one of them must be",
    )
