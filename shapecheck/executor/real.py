"""Make a call with real tensors, and write it as source."""

from __future__ import annotations

import ast
import contextlib
import operator
import os
import pkgutil
import re
import textwrap
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from shapecheck.executor.calls import Call, Operand
from shapecheck.rules.registry import Form, all_rules

IMPORTS = (
    "import numpy as np\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
)

_BAD_VALUE = re.compile(r"out of (DATA )?(bounds|range)|between 0 and 1|Class values|probability")
_RECEIVERS = {"Tensor": torch.Tensor, "ndarray": np.ndarray}
_UNARY = {"__neg__", "__pos__", "__abs__", "__invert__", "__index__"}


@dataclass
class Execution:
    arguments: Call  # real ones, as the call left them
    ranges: list[tuple[int, int] | None]  # of each leaf's integer elements, before the call
    result: Any = None
    error: Exception | None = None


def execute(name: str, call: Call, device: str) -> Execution:
    """An accelerator meets a bad index with an assertion that ruins the process, so ask the CPU."""
    execution = _execute(name, call, "cpu")
    if device == "cpu" or _BAD_VALUE.search(str(execution.error)):
        return execution
    execution = _execute(name, call, device)
    if "device-side assert" in str(execution.error):
        os._exit(1)
    return execution


def _execute(name: str, call: Call, device: str) -> Execution:
    arguments = built(call, device)
    execution = Execution(arguments, [value_range(leaf) for leaf in arguments.leaves()])
    torch.default_generator.manual_seed(0)
    placement = contextlib.nullcontext() if device == "cpu" else torch.device(device)
    try:
        with warnings.catch_warnings(action="ignore"), placement:
            if call.source is None:
                execution.result = function_named(name)(*arguments.args, **arguments.kwargs)
            else:
                variables = dict(arguments.kwargs)
                code = compile(module_source(call.source), "<sample>", "exec", dont_inherit=True)
                exec(code, variables)
                execution.result = variables["out"]
        if device != "cpu":
            torch.accelerator.synchronize()
    except Exception as error:
        execution.error = error
    finally:
        torch.set_default_dtype(torch.float32)
        torch.set_grad_enabled(True)
    return execution


def built(call: Call, device: str) -> Call:
    return call.mapped(lambda leaf: leaf.build(device) if isinstance(leaf, Operand) else leaf)


def value_range(value: Any) -> tuple[int, int] | None:
    if isinstance(value, torch.Tensor | np.ndarray) and "int" in str(value.dtype):
        return None if 0 in value.shape else (int(value.min()), int(value.max()))
    return None


def exists(name: str) -> bool:
    owner, _, last = name.rpartition(".")
    if owner in _RECEIVERS:
        return hasattr(_RECEIVERS[owner], last) or _is_operator(name)
    try:
        pkgutil.resolve_name(name)
    except (AttributeError, ImportError):
        return False
    return True


def spelt_for(name: str, call: Call) -> Call | None:
    """The call as this spelling can make it, if it can."""
    owner, _, last = name.rpartition(".")
    if call.source is not None or owner not in _RECEIVERS:
        return call
    receivers = call.args[:1]
    if _is_operator(name):
        count = 3 if last == "__setitem__" else 1 if last in _UNARY else 2
        if len(call.args) != count:
            return None
        call = Call(call.args)
        if all_rules()[name][0].form is Form.CALL and last != "__getitem__":
            receivers = call.args
    elif _is_attribute(name):
        call = Call(receivers)
    return call if any(isinstance(value, Operand) for value in receivers) else None


@cache
def function_named(name: str) -> Callable[..., Any]:
    owner, _, last = name.rpartition(".")
    if _is_attribute(name) and owner in _RECEIVERS:
        return operator.attrgetter(last)
    if owner in _RECEIVERS and not _is_operator(name):
        return lambda receiver, *args, **kwargs: getattr(receiver, last)(*args, **kwargs)
    found = getattr(operator, last) if _is_operator(name) else pkgutil.resolve_name(name)
    return (lambda: found) if _is_attribute(name) else found


@cache
def module_source(source: str) -> str:
    source = textwrap.dedent(source).strip()
    statements = ast.parse(source).body
    is_expression = len(statements) == 1 and isinstance(statements[0], ast.Expr)
    return f"{IMPORTS}{'out = ' * is_expression}{source}\n"


def as_source(name: str, call: Call) -> str:
    """A script that makes the call."""
    head = "from shapecheck.executor.calls import Operand\n"
    if call.source is not None:
        variables = "".join(f"{key} = {value!r}\n" for key, value in call.kwargs.items())
        return head + module_source(call.source).replace(IMPORTS, IMPORTS + variables)
    owner, _, last = name.rpartition(".")
    arguments = [*map(repr, call.args), *(f"{k}={v!r}" for k, v in call.kwargs.items())]
    if _is_operator(name):
        name = f"operator.{last}"
    elif owner in _RECEIVERS:
        name = f"{arguments.pop(0)}.{last}"
    modules = sorted({"torch", name.partition(".")[0]} & {"torch", "numpy", "einops", "operator"})
    is_read = _is_attribute(f"{owner}.{last}")
    return f"import {', '.join(modules)}\n{head}{name}" + (
        "\n" if is_read else f"({', '.join(arguments)})\n"
    )


def _is_operator(name: str) -> bool:
    last = name.rpartition(".")[2]
    return last.startswith("__") and hasattr(operator, last)


def _is_attribute(name: str) -> bool:
    return all_rules()[name][0].form is Form.ATTRIBUTE
