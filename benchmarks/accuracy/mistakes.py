"""One-line edits of library code that people make by mistake."""

from __future__ import annotations

import ast
import builtins
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType

MAX_REPLACEMENT = 48


@dataclass(frozen=True, order=True)
class Edit:
    kind: str
    path: str
    line: int
    col: int
    end_col: int
    replacement: str


class Source:
    """One library file. Positions are byte offsets into ``data``."""

    def __init__(self, root: Path, path: str) -> None:
        self.path = path
        self.filename = str(root / path)
        self.data = (root / path).read_bytes()
        self.tree = ast.parse(self.data)
        lengths = map(len, self.data.splitlines(keepends=True))
        self.line_starts = [0, *itertools.accumulate(lengths)]

    def start(self, node: ast.expr | ast.keyword) -> int:
        return self.line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: ast.expr | ast.keyword) -> int:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self.line_starts[node.end_lineno - 1] + node.end_col_offset

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def text(self, node: ast.expr) -> str:
        return self.between(self.start(node), self.end(node))

    def edit(self, kind: str, start: int, end: int, new: str) -> Edit | None:
        """Shrink a change to the tokens that differ; None unless it is short and on one line."""
        before, after = (re.findall(r"\w+|\W", text) for text in (self.between(start, end), new))
        if before == after:
            return None
        while before and after and before[0] == after[0]:
            start += len(before.pop(0).encode())
            after.pop(0)
        while before and after and before[-1] == after[-1]:
            end -= len(before.pop().encode())
            after.pop()
        replacement = "".join(after)
        if "\n" in before + after or len(replacement) > MAX_REPLACEMENT:
            return None
        line = self.data.count(b"\n", 0, start) + 1
        base = self.line_starts[line - 1]
        return Edit(kind, self.path, line, start - base, end - base, replacement)

    def edited(self, edit: Edit) -> CodeType:
        base = self.line_starts[edit.line - 1]
        head, tail = self.data[: base + edit.col], self.data[base + edit.end_col :]
        return self.compile(head + edit.replacement.encode() + tail)

    def compile(self, code: bytes | ast.Module) -> CodeType:
        return compile(code, self.filename, "exec", dont_inherit=True)

    def statement_range(self, line: int) -> tuple[int, int]:
        """The lines of the simple statement, or the header of the compound one, holding a line."""
        ranges = []
        for node in ast.walk(self.tree):
            if isinstance(node, ast.stmt):
                body = getattr(node, "body", None)
                last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or line
                if node.lineno <= line <= last:
                    ranges.append((node.lineno, last))
        return max(ranges, default=(line, line))


@cache
def load(root: Path, path: str) -> Source:
    return Source(root, path)


def library_path(root: Path, filename: str) -> str | None:
    prefix = f"{root}{os.sep}"
    return filename.removeprefix(prefix) if filename.startswith(prefix) else None


# --------------------------------------------------------------------------------------------------
# Mistakes. Each generator yields (kind, start, end, new text) for one expression.

Change = tuple[str, int, int, str]

DROPPED_METHODS = {
    "drop_contiguous": {"contiguous"},
    "drop_transpose": {"transpose", "permute", "t", "T", "mT", "movedim"},
    "drop_unsqueeze_flatten": {"unsqueeze", "squeeze", "flatten"},
    "drop_cast": {"float", "long", "bool", "to", "type", "type_as"},
}
DIM_KINDS = {
    "cat_dim": {"cat", "concat", "stack"},
    "reduce_dim": {"mean", "sum", "var", "std", "max", "amax", "min", "norm", "cumsum"},
    "unsqueeze_flatten_dim": {"unsqueeze", "squeeze", "flatten"},
    "split_dim": {"chunk", "split", "unbind"},
    "gather_dim": {"gather", "scatter", "scatter_", "scatter_add", "index_select"},
}
LAYER_KINDS = {"norm_features": "norm|^bn", "linear_features": "linear", "conv_channels": "conv"}
WIDTH_KEYWORD = re.compile(r"(in|out|num)_(features|channels)|normalized_shape")
MODULE = re.compile(r"(torch|F|nn|np|math|einops|einx)(\.\w+)*")
EINOPS = {"rearrange", "repeat", "reduce", "Rearrange", "Reduce"}
ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)


def callee(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def is_method(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and not MODULE.fullmatch(ast.unparse(node.value))


def integer(node: ast.expr) -> int | None:
    text = ast.unparse(node)
    return int(text) if re.fullmatch(r"-?\d+", text) else None


def operands(call: ast.Call) -> list[ast.expr]:
    """The positional arguments after the tensor, with a lone tuple or list opened."""
    args = call.args if is_method(call.func) else call.args[1:]
    if len(args) == 1 and isinstance(args[0], ast.Tuple | ast.List):
        return args[0].elts
    return args


def replace(src: Source, kind: str, node: ast.expr, new: object) -> Change:
    return kind, src.start(node), src.end(node), str(new)


def swap(src: Source, kind: str, left: ast.expr, right: ast.expr) -> Change:
    gap = src.between(src.end(left), src.start(right))
    return kind, src.start(left), src.end(right), src.text(right) + gap + src.text(left)


def rename(src: Source, kind: str, call: ast.Call, new: str) -> Change:
    end = src.end(call.func)
    return kind, end - len(callee(call)), end, new


def dropped_steps(src: Source, node: ast.expr) -> Iterator[Change]:
    step = node.func if isinstance(node, ast.Call) else node
    if not isinstance(step, ast.Attribute) or not is_method(step):
        return
    if isinstance(node, ast.Call) == (step.attr in {"T", "mT"}):
        return
    for kind, names in DROPPED_METHODS.items():
        if step.attr in names:
            yield kind, src.end(step) - len(step.attr) - 1, src.end(node), ""


def wrong_products(src: Source, node: ast.expr) -> Iterator[Change]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        if src.between(src.end(node.left), src.start(node.right)).strip() == "@":
            yield swap(src, "swap_matmul", node.left, node.right)
            if isinstance(node.left, ATOMS):
                for name in ("bmm", "mm"):
                    new = f"{src.text(node.left)}.{name}({src.text(node.right)})"
                    yield replace(src, "matmul_to_bmm", node, new)
    elif isinstance(node, ast.Call) and callee(node) in {"matmul", "bmm"}:
        if len(node.args) == 2:
            yield swap(src, "swap_matmul", *node.args)
        for name in ("bmm", "mm"):
            yield rename(src, "matmul_to_bmm", node, name)


def wrong_transposes(src: Source, call: ast.Call) -> Iterator[Change]:
    args = operands(call)
    if callee(call) == "permute":
        for pair in itertools.pairwise(args):
            yield swap(src, "alter_transpose", *pair)
    elif callee(call) == "transpose":
        for arg in args:
            yield from neighbouring_dims(src, "alter_transpose", arg)


def wrong_sizes(src: Source, kind: str, size: ast.expr) -> Iterator[Change]:
    """A forgotten factor or term, a stray factor of two, or a different constant."""
    value = integer(size)
    if value is not None:
        for new in (1,) if value == -1 else (value + 1, value * 2):
            yield replace(src, kind, size, new)
    elif isinstance(size, ast.BinOp):
        kept = size.left if integer(size.left) is None else size.right
        yield replace(src, kind, size, src.text(kept))
        for factor in (size.left, size.right):
            if integer(factor) is not None:
                yield from wrong_sizes(src, kind, factor)
    elif isinstance(size, ATOMS):
        for suffix in (" * 2", " // 2"):
            yield replace(src, kind, size, src.text(size) + suffix)


def wrong_views(src: Source, call: ast.Call) -> Iterator[Change]:
    if callee(call) not in {"view", "reshape"}:
        return
    if callee(call) == "reshape" and is_method(call.func):
        yield rename(src, "reshape_to_view", call, "view")
    sizes = operands(call)
    for size in sizes:
        if integer(size) is not None or isinstance(size, ast.BinOp):
            yield from wrong_sizes(src, "view_constant", size)
    for left, right in itertools.pairwise(sizes):
        yield swap(src, "view_swap_args", left, right)
        yield "view_drop_arg", src.end(left), src.end(right), ""


def neighbouring_dims(src: Source, kind: str, dim: ast.expr) -> Iterator[Change]:
    value = integer(dim)
    if value is not None:
        for new in (value - 1, 1 if value == -1 else value + 1):
            yield replace(src, kind, dim, new)
    elif src.text(dim) in {"dim", "axis"}:
        for new in (0, -1):
            yield replace(src, kind, dim, new)


def wrong_dims(src: Source, call: ast.Call) -> Iterator[Change]:
    name = callee(call)
    if isinstance(call.func, ast.Name) and hasattr(builtins, name):
        return
    positional = operands(call)[1:] if name in {"chunk", "split"} else operands(call)
    named = [k.value for k in call.keywords if k.arg in {"dim", "axis", "start_dim"}]
    for kind, names in DIM_KINDS.items():
        if name in names:
            for dim in positional + named:
                yield from neighbouring_dims(src, kind, dim)
    arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    for previous, argument in itertools.pairwise(arguments):
        if ast.unparse(argument) in {"keepdim=True", "keepdims=True"}:
            yield "drop_keepdim", src.end(previous), src.end(argument), ""


def wrong_layers(src: Source, call: ast.Call) -> Iterator[Change]:
    """Wrong widths, strides and paddings in a call that builds a layer."""
    name = callee(call)
    kind = next((k for k, word in LAYER_KINDS.items() if re.search(word, name, re.I)), None)
    if kind is not None:
        widths = [a for a in call.args if not re.search("spatial_dims|dimensions", src.text(a))]
        widths = widths[:2] if kind != "norm_features" else widths[name == "GroupNorm" :][:1]
        widths += [k.value for k in call.keywords if WIDTH_KEYWORD.fullmatch(k.arg or "")]
        for width in widths:
            yield from wrong_sizes(src, kind, width)
        if len(widths) == 2:
            yield swap(src, kind, *widths)
            for width, other in itertools.permutations(widths):
                yield replace(src, kind, width, src.text(other))
    if re.search("conv|pool", name, re.I):
        named = [(k.arg, k.value) for k in call.keywords] + [(src.text(a), a) for a in call.args]
        for role, value in named:
            for new in {"stride": (1, 2), "strides": (1, 2), "padding": (0, 1)}.get(role or "", ()):
                yield replace(src, "stride_padding", value, new)


def wrong_patterns(src: Source, call: ast.Call) -> Iterator[Change]:
    """Two neighbouring axes swapped, an axis left out, or a pair of parentheses forgotten."""
    if callee(call) != "einsum" and callee(call) not in EINOPS:
        return
    kind = "einsum_pattern" if callee(call) == "einsum" else "einops_pattern"
    for arg in call.args:
        text = src.text(arg)
        if not isinstance(arg, ast.Constant) or "->" not in text:
            continue
        axis = r"[A-Za-z]" if kind == "einsum_pattern" else r"\w+"
        axes = list(re.finditer(axis, text))
        variants = []
        for a, b in itertools.pairwise(axes):
            gap = text[a.end() : b.start()]
            if not gap.strip():
                variants.append(text[: a.start()] + b[0] + gap + a[0] + text[b.end() :])
                variants.append(text[: a.end()] + text[b.end() :])
        for group in re.finditer(r"\(([^()]+)\)", text):
            variants.append(text[: group.start()] + group[1] + text[group.end() :])
        for variant in variants:
            yield replace(src, kind, arg, variant)


def candidate_edits(src: Source, executed: set[int]) -> set[Edit]:
    changes: list[Change] = []
    for function in ast.walk(src.tree):
        if not isinstance(function, ast.FunctionDef):
            continue
        runs_a_layer = "forward" in function.name or function.name == "__call__"
        for node in itertools.chain.from_iterable(map(ast.walk, function.body)):
            if not isinstance(node, ast.expr) or node.lineno not in executed:
                continue
            changes += [*dropped_steps(src, node), *wrong_products(src, node)]
            if isinstance(node, ast.Call):
                for mistakes in (wrong_transposes, wrong_views, wrong_dims, wrong_patterns):
                    changes += mistakes(src, node)
                if not runs_a_layer:
                    changes += wrong_layers(src, node)
    return {edit for change in changes if (edit := src.edit(*change))}
