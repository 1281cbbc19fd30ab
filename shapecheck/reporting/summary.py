"""The report of `--summary`: models as tables, or as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from shapecheck.findings.coverage import Lost, RunRecord
from shapecheck.findings.summary import Layer, ModelSummary, Output
from shapecheck.reporting.records import Record, json_array
from shapecheck.reporting.shapes import alternatives, lost_fields, shown_sizes
from shapecheck.reporting.terminal import BOLD, RED, paint, printable, width
from shapecheck.reporting.wording import joined, shown_file, shown_path

_LONGEST_PATTERN = 6  # of layers that repeat together
_MOST_TENSORS = 3  # of one output
_UNITS = ("bytes", "KiB", "MiB", "GiB", "TiB")


class _Tree(NamedTuple):
    layer: Layer
    children: list[_Tree]


class _Row(NamedTuple):
    name: str
    type: str = ""
    output: str = ""
    parameters: str = ""
    remark: str = ""
    fails: bool = False


_HEADING = _Row("Layer", "Type", "Output", "Parameters")


def render_models(models: Sequence[ModelSummary], format: str, color: bool) -> str:
    if format == "json":
        return json_array(map(_record, models))
    if format == "concise":
        return joined(printable(f"{_title(model)}: {_totals(model)}") for model in models)
    return "\n".join(joined(_table(model, color)) for model in models)


def render_runs_without_models(runs: Sequence[RunRecord], has_models: bool) -> str:
    lines = [
        f"{run.command or shown_file(run.path, None)}: no model was seen. {_why(run.lost[0])}"
        for run in runs
        if run.lost
    ]
    if not (lines or has_models):
        lines.append("No model was seen: no run builds one, and no class does without arguments.")
    return joined(map(printable, lines))


def _title(model: ModelSummary) -> str:
    built = " with its default arguments" if model.is_default else ""
    return f"{model.command or shown_file(model.path, None)}: {model.layers[0].type}{built}"


def _place(lost: Lost) -> str:
    return f"{shown_file(lost.path, lost.cell)}:{lost.line}"


def _why(lost: Lost) -> str:
    return f"Shapes are lost at {_place(lost)}, as {lost.detail}."


def _table(model: ModelSummary, color: bool) -> Iterator[str]:
    yield paint(printable(_title(model)), BOLD, color)
    root = _tree(model.layers)
    rows = [_HEADING, *_rows(root.children, ""), _row(root.layer, "whole model")]
    columns = [max(map(width, texts)) for texts in zip(*(row[:4] for row in rows), strict=True)]
    for row in rows:
        gaps = [" " * (column - width(text)) for column, text in zip(columns, row[:4], strict=True)]
        left = "".join(f"{text}{gap}  " for text, gap in zip(row[:3], gaps, strict=False))
        line = f"  {left}{gaps[3]}{row.parameters}  {row.remark}".rstrip()
        yield paint(line, RED, color and row.fails)
    yield _totals(model)
    if model.failure:
        yield printable(f"The run fails at {_place(model.failure)}: {model.failure.detail}")
    if model.lost:
        yield printable(_why(model.lost))
    elif not any(layer.outputs for layer in model.layers):
        yield "No call of it was seen, so there are no shapes."


def _tree(layers: Sequence[Layer]) -> _Tree:
    open_trees: list[_Tree] = []
    for layer in layers:
        open_trees[layer.depth :] = [_Tree(layer, [])]
        if layer.depth:
            open_trees[-2].children.append(open_trees[-1])
    return open_trees[0]


def _own_name(tree: _Tree) -> str:
    return tree.layer.name.rpartition(".")[2]


def _outline(tree: _Tree) -> object:
    """What the repeats of a block have in common."""
    inner = [(_own_name(child), _outline(child)) for child in tree.children]
    return replace(tree.layer, name=re.sub(r"\d+", "0", _own_name(tree))), inner


def _rows(trees: list[_Tree], indent: str) -> Iterator[_Row]:
    outlines, place = list(map(_outline, trees)), 0
    while place < len(trees):
        length, times = _repeats(outlines, place)
        if length * (times - 1) < 2 and not trees[place].children:
            length = times = 1  # folding would save no row
        first, rest = trees[place : place + length], trees[place + length : place + length * times]
        for tree in first:
            yield _row(tree.layer, indent + _own_name(tree))
            yield from _rows(tree.children, indent + "  ")
        if rest:
            counts = [tree.layer.parameters for tree in rest]
            is_summable = None not in counts and not any(map(_shares, rest))
            total = _count(sum(filter(None, counts))) if is_summable else ""
            kind = (first[0].layer.type or "?") if length == 1 else "..."
            texts = indent + _span(rest), kind, "", total, f"{times - 1} more like {_span(first)}"
            yield _Row._make((*map(printable, texts), False))
        place += length * times


def _shares(tree: _Tree) -> bool:
    return tree.layer.shares is not None or any(map(_shares, tree.children))


def _repeats(outlines: list[object], start: int) -> tuple[int, int]:
    """The length of the shortest pattern that repeats from here, and how often it comes."""
    for length in range(1, _LONGEST_PATTERN + 1):
        pattern, end = outlines[start : start + length], start + length
        while outlines[end : end + length] == pattern:
            end += length
        if end > start + length:
            return length, (end - start) // length
    return 1, 1


def _span(trees: list[_Tree]) -> str:
    return "..".join(dict.fromkeys(map(_own_name, (trees[0], trees[-1]))))


def _row(layer: Layer, name: str) -> _Row:
    remarks = ["<- fails here"] * layer.fails
    remarks += [f"shared with {layer.shares or 'the model'}"] * (layer.shares is not None)
    remarks += ["frozen"] * (layer.trainable == 0 and layer.parameters != 0)
    output = alternatives(map(_shown_output, layer.outputs))
    texts = name, layer.type or "?", output, _count(layer.parameters), ", ".join(remarks)
    return _Row._make((*map(printable, texts), layer.fails))


def _shown_output(output: Output) -> str:
    texts = ["?" if sizes is None else shown_sizes(sizes) for sizes in output[:_MOST_TENSORS]]
    return ", ".join(texts + ["..."] * (len(output) > _MOST_TENSORS)) or "no tensor"


def _count(count: int | None) -> str:
    return "?" if count is None else f"{count:,}"


def _totals(model: ModelSummary) -> str:
    whole = model.layers[0]
    if whole.parameters is None:
        return f"The number of parameters is not known; {model.known_parameters:,} were counted."
    trainable = "an unknown number" if whole.trainable is None else f"{whole.trainable:,}"
    memory = "Their dtype is not known" if model.size is None else f"They take {_size(model.size)}"
    return f"{whole.parameters:,} parameters, {trainable} trainable. {memory}."


def _size(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    tenths = (10 * size + 1024**power // 2) // 1024**power
    return f"{tenths // 10:,}.{tenths % 10} {_UNITS[power]}" if power else f"{size} bytes"


def _record(model: ModelSummary) -> Record:
    whole, *layers = model.layers
    return {
        "path": shown_path(model.path),
        "command": model.command,
        "model": whole.type,
        **_measures(whole),
        "bytes": model.size,
        "failure": model.failure and lost_fields(model.failure),
        "lost": model.lost and lost_fields(model.lost),
        "layers": [
            {"name": layer.name, "type": layer.type, **_measures(layer)}
            | ({} if layer.shares is None else {"shares": layer.shares})
            for layer in layers
        ],
    }


def _measures(layer: Layer) -> Record:
    first = layer.outputs[0] if layer.outputs else ()
    is_plain = len(layer.outputs) <= 1 and len(first) <= 1
    return (
        {"shape": first[0] if first else None}
        | {"parameters": layer.parameters, "trainable": layer.trainable}
        | ({} if is_plain else {"outputs": layer.outputs})
        | ({"fails": True} if layer.fails else {})
    )
