"""Where nodes lie, found by generating the module's code again.

LibCST's PositionProvider does the same several times more slowly. The tests compare the two.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

from shapecheck.findings.finding import Span


class _Recorder(CodegenState):
    """Notes the first and last token of each node. It serves as its own context manager."""

    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.open: list[tuple[int, int, bool]] = []
        self.ranges: dict[int, tuple[int, int | None]] = {}

    def record_syntactic_position(
        self, node: cst.CSTNode, *, start_node: object = None, end_node: object = None
    ) -> Any:
        self.open.append((id(node), len(self.tokens), end_node is not None))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        node, first, is_compound = self.open.pop()
        self.ranges[node] = (first, None if is_compound else len(self.tokens))


def locate(
    module: cst.Module,
    wanted: Sequence[cst.CSTNode],
    cell: int | None = None,
    margin: int = 0,
    source: str | None = None,
) -> list[Span]:
    """Each node's span without its own parentheses. A compound statement has its first line."""
    recorder = _Recorder(module)
    module._codegen(recorder)
    text = "".join(recorder.tokens)
    offsets = [0, *accumulate(map(len, recorder.tokens))]
    ends = offsets
    if source is not None and source.rstrip("\n") != text.rstrip("\n"):
        text, (offsets, ends) = source, _aligned(recorder.tokens, source)
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
    spans = []
    for node in wanted:
        first, last = recorder.ranges[id(node)]
        start = offsets[first]
        line = bisect_right(starts, start)
        end = starts[line] - 1 if last is None else ends[last]
        end_line = line if end < starts[line] else bisect_right(starts, end)
        column, end_column = start - starts[line - 1], end - starts[end_line - 1]
        spans.append(Span(cell, line, column + margin + 1, end_line, end_column + margin + 1))
    return spans


def _aligned(tokens: Sequence[str], source: str) -> tuple[list[int], list[int]]:
    """Where each token starts in the source, and where the one before it ends.

    LibCST loses some white space, such as that before the colon of an `except`.
    """
    starts, ends = [], [0]
    for token in tokens:
        word = token.strip()
        found = source.find(word, ends[-1])
        starts.append(found if word and found >= 0 else -1)
        ends.append(ends[-1] if found < 0 else found + len(word))
    starts.append(len(source))
    for place in reversed(range(len(tokens))):
        if starts[place] < 0:
            starts[place] = starts[place + 1]
    return starts, ends
