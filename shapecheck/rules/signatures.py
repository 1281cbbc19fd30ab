"""Fit a call's arguments to a rule's parameters, as directed by the rule's annotations.

An unknown value becomes an unknown tensor, size, number or dtype where the annotation leaves just
that reading, and stays as it is where the annotation admits `Unknown` or `object`. Anywhere else
it makes the result unknown. `*args` also takes a single sequence, by position or by keyword.
"""

from __future__ import annotations

import inspect
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from shapecheck.rules.registry import Check
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, opaque
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Lead, Many, Number, UndecidedError, Unknown

IGNORED_KEYWORDS = {"device", "generator", "non_blocking", "pin_memory", "requires_grad"}
KEYWORD_ALIASES = {"axis": "dim", "keepdims": "keepdim"}


class MisfitError(Exception):
    """The arguments are not for this overload."""


class Guesses(list[tuple[Unknown, bool]]):
    """The unknown values that were given a type, each with whether it has to be a tensor."""


Converter = Callable[[Any, Guesses], Any]


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...]
    converters: dict[str, Converter]
    required: frozenset[str]
    variadic: str | None
    extra_keywords: Converter | None
    returns_tensor: bool
    only_refuses: bool  # an overload for arguments that fit no other

    def bind(
        self, args: Sequence[Any], kwargs: dict[str, Any], guesses: Guesses
    ) -> tuple[list[Any], dict[str, Any]]:
        count = len(self.positional)
        rest: Any = args[count:]
        for arg in args if self.variadic is None else args[:count]:
            if isinstance(arg, Many):
                raise UndecidedError
        if rest and self.variadic is None:
            raise MisfitError
        given = self.positional[: len(args)]
        named: dict[str, Any] = {}
        for keyword, value in kwargs.items():
            name = keyword if keyword in self.converters else self._alias(keyword)
            if name == self.variadic:
                rest = (value,)
            elif name in self.converters and name not in given:
                named[name] = value
            elif self.extra_keywords is not None and name not in given:
                named[keyword] = value
            elif name not in IGNORED_KEYWORDS and not (name == "layout" and value is None):
                raise MisfitError
        if not self.required.issubset((*given, *named)):
            raise MisfitError
        converters = self.converters
        values = [converters[name](arg, guesses) for name, arg in zip(given, args, strict=False)]
        for name, value in named.items():
            convert = converters.get(name) or self.extra_keywords
            named[name] = convert(value, guesses) if convert else value
        if rest and self.variadic is not None:
            values += [named.pop(name) for name in self.positional[len(values) :] if name in named]
            values += converters[self.variadic](rest, guesses)
        return values, named

    def takes(self, keyword: str) -> bool:
        is_named = self._alias(keyword) in self.converters or keyword in IGNORED_KEYWORDS
        return is_named or self.extra_keywords is not None

    def _alias(self, keyword: str) -> str:
        alias = KEYWORD_ALIASES.get(keyword, keyword)
        return alias if alias in self.converters else keyword


@cache
def signature_of(check: Check) -> Signature:
    hints = typing.get_type_hints(check)
    parameters = inspect.signature(check).parameters.values()
    converters: dict[str, Converter] = {}
    variadic = extra_keywords = None
    for parameter in parameters:
        hint = hints[parameter.name]
        if parameter.kind is parameter.VAR_KEYWORD:
            extra_keywords = _converter(hint)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            variadic = parameter.name
            converters[variadic] = _variadic_converter(hint)
        else:
            converters[parameter.name] = _converter(hint)
    plain = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    return Signature(
        positional=tuple(p.name for p in plain if p.kind is not p.KEYWORD_ONLY),
        converters=converters,
        required=frozenset(p.name for p in plain if p.default is p.empty),
        variadic=variadic,
        extra_keywords=extra_keywords,
        returns_tensor=hints.get("return") in (Tensor, typing.NoReturn),
        only_refuses=hints.get("return") is typing.NoReturn,
    )


def _members(hint: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(hint) in (types.UnionType, typing.Union)
    return typing.get_args(hint) if is_union else (hint,)


def _variadic_converter(hint: Any) -> Converter:
    convert_all = _sequence_converter(hint)
    members = _members(hint)
    takes_anything = object in members or Unknown in members

    def convert(values: Sequence[Any], guesses: Guesses) -> Any:
        if len(values) == 1 and not takes_anything:
            if isinstance(values[0], tuple | list | range):
                return convert_all(values[0], guesses)
            if isinstance(values[0], Unknown) and not values[0].is_number:
                raise UndecidedError  # a lone argument may be a whole shape
        return convert_all(values, guesses)

    return convert


def _sequence_converter(element: Any) -> Converter:
    convert_one = _converter(element)
    members = _members(element)
    runs = tuple(kind for kind in (Lead, Many) if kind in members or object in members)

    def convert(values: Sequence[Any], guesses: Guesses) -> Any:
        return tuple([v if isinstance(v, runs) else convert_one(v, guesses) for v in values])

    return convert


@cache
def _converter(hint: Any) -> Converter:
    members = _members(hint)
    if object in members or Any in members:
        return lambda value, guesses: value
    classes = frozenset(member for member in members if typing.get_origin(member) is None)
    elements = [typing.get_args(m)[0] for m in members if typing.get_origin(m) is not None]
    convert_sequence = _sequence_converter(elements[0]) if elements else None

    def convert(value: Any, guesses: Guesses) -> Any:
        kind = type(value)
        if kind in classes and not (kind is Unknown and value.is_number):
            return value
        if isinstance(value, Unknown):
            return _convert_unknown(value, classes, convert_sequence is not None, guesses)
        if isinstance(value, tuple | list | range) and convert_sequence is not None:
            return convert_sequence(value, guesses)
        return _convert_known(value, classes)

    return convert


def _convert_known(value: Any, classes: frozenset[Any]) -> Any:
    if isinstance(value, Poly):
        value = resolve(value)
        if isinstance(value, Poly) and Number in classes:
            return Number(Kind.INTEGER)
    if isinstance(value, int):
        for kind in (int, float, bool):
            if kind in classes:
                return kind(value)
    if isinstance(value, Tensor) and not value.is_numpy and value.rank in (0, 1, None):
        if value.rank == 0 and Number in classes:
            return Number(value.dtype.kind)
        if value.rank == 0 and Poly in classes:
            return opaque(least=None)
        raise UndecidedError
    if isinstance(value, Poly | Many):
        if Unknown in classes and isinstance(value, Poly):
            return Number(Kind.INTEGER)
        raise UndecidedError
    if isinstance(value, tuple(classes)):
        return value
    raise MisfitError


def _convert_unknown(
    value: Unknown, classes: frozenset[Any], takes_sequence: bool, guesses: Guesses
) -> Any:
    if value.is_number:
        if Poly in classes and (value.kind is Kind.INTEGER or not classes & {float, Number}):
            return value.as_size()
        if Number in classes or Unknown in classes:
            return value if isinstance(value, Number) else Number(value.kind)
        raise UndecidedError if classes & {int, float, bool} else MisfitError
    if Unknown in classes:
        return value
    readings = classes - {type(None), Many}
    if takes_sequence or str in readings:
        raise UndecidedError
    guesses.append((value, classes - {Many} == {Tensor}))
    if Tensor in readings and readings <= {Tensor, bool, int, float, complex, Poly, Number}:
        if len(readings) == 1 or Number in readings:
            return tensor_behind(value)
    elif Number in readings:
        return Number()
    elif Poly in readings and readings <= {int, Poly, Lead, Many}:
        return value.as_size()
    elif readings == {DType}:
        return ANY_DTYPE
    raise UndecidedError
