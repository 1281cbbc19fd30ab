"""Shapes as authors write them: `(B, T, C)`, `[batch, time, features]`, `B x C x H x W`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

MAX_TEXT = 400
MAX_RANK = 8

_GROUP = r"[(\[](?:[^()\[\]]|\([^()\[\]]*+\)|\[[^()\[\]]*+\])*+[)\]]"
_FACTOR = r"(?:\w++(?:[*/]\w++)*+|\([\w*/+\- ]++\))"
_CROSSED = (
    rf"(?<![\w(]){_FACTOR}(?: [x\u00d7] {_FACTOR})++"
    r"|\b(?:[A-Z]|\d++)(?:[x\u00d7](?:[A-Z]|\d++))++\b"
)
_CANDIDATE = re.compile(f"{_GROUP}|{_CROSSED}")
_AXIS = re.compile(r"[\w#(][\w.*/+\-^'()\[\] ]{0,40}")
_NO_AXIS = re.compile(
    r"\.\.|\b(optional|defaults?|or|and|if|is|the|to|for|with|see|int|float|bool|str|none|true|"
    r"false|tensor|list|tuple|torch|etc|dims|e\.g|i\.e)\b|shape$|\*$|\d\.\d",
    re.IGNORECASE,
)
_BATCH = re.compile(
    r"(b|n|bs|bz|bsz|nb|n_?batch|(mini_?)?batch([ _]?(size|sz|dim))?|n(um)?_(samples|rays))"
    r"\s*(\*.*)?|.*\*\s*(b|bs|bsz|batch(_size)?)",
    re.IGNORECASE,
)
_SAYS_SHAPE = re.compile(r"\b(shape[sd]?|size[sd]?|tensor)\W*(is|of|as)?\W*$", re.IGNORECASE)
_ARROW = re.compile(r"-+>|=+>|\u2192|\bto\b")
_LABEL = re.compile(r"(?:([\w.]+)\W*)??(?:(?:shape|size|dim)s?\W*(?:is)?)?\W*", re.IGNORECASE)


class Written(NamedTuple):
    axes: tuple[str, ...]
    before: str  # the words that lead up to it
    after: str

    @property
    def has_batch(self) -> bool:
        return any(_BATCH.fullmatch(axis) for axis in self.axes[:2])

    @property
    def says_shape(self) -> bool:
        return _SAYS_SHAPE.search(self.before) is not None

    def __str__(self) -> str:
        return f"({', '.join(self.axes)}{',' * (len(self.axes) == 1)})"


def shapes_in(text: str) -> list[Written]:
    """All that looks like a shape. One of unknown rank, such as `(..., C)`, has no axes."""
    text, shapes, start = text[:MAX_TEXT], [], 0
    while match := _CANDIDATE.search(text, start):
        axes = _axes(match[0])
        if axes is not None:
            shapes.append(Written(axes, text[: match.start()], text[match.end() :]))
        start = match.start() + 1 if axes is None and match[0][0] in "([" else match.end()
    return shapes


def _axes(text: str) -> tuple[str, ...] | None:
    is_bracketed = re.fullmatch(_GROUP, text) is not None
    inner = text[1:-1].strip() if is_bracketed else text
    if "," in inner:
        words = re.split(r",(?![^()]*\))", inner.removesuffix(","))
    elif re.fullmatch(_CROSSED, inner) or re.search(" [x\u00d7] ", inner):
        words = re.split(" [x\u00d7] " if " " in inner else "[x\u00d7]", inner)
    else:
        return () if _BATCH.fullmatch(inner) or re.fullmatch(r"\w( \w)+", inner) else None
    axes = tuple(word.strip() for word in words)
    if is_bracketed and re.search(r"\b(shape|size)\W+[(\[]", inner):
        return None  # a type, with the shape inside
    if any(axis.startswith(("*", "...", "\u2026")) or axis.endswith("...") for axis in axes):
        return ()
    if all(_AXIS.fullmatch(axis) and not _NO_AXIS.search(axis) for axis in axes):
        is_plain = len(axes) <= MAX_RANK and not any("," in axis for axis in axes)
        return axes if is_plain else ()
    return () if _BATCH.fullmatch(axes[0]) else None


class Remark(NamedTuple):
    """A comment that is nothing but a shape, or a chain of them."""

    label: str | None  # as `x` in `# x: (B, T)`
    shapes: tuple[Written, ...]  # the last is the result's


@lru_cache(maxsize=4096)
def remark_of(comment: str) -> Remark | None:
    text = comment.lstrip("# ").partition("#")[0].strip()
    if re.fullmatch(r"\w++(\s*+,\s*+[\w*/]++){2,}", text):
        text = f"({text})"
    shapes = shapes_in(text)
    if not shapes or not shapes[-1].axes or shapes[-1].after.strip(" .`"):
        return None
    last, label = shapes[-1], _LABEL.fullmatch(shapes[0].before)
    is_chain = _ARROW.fullmatch(last.before.rpartition("]")[2].rpartition(")")[2].strip()) or (
        last.before.rstrip().endswith(("->", "=>"))
    )
    if (len(shapes) > 1 and not is_chain) or (label is None and not is_chain):
        return None
    if not any(shape.has_batch or shape.says_shape for shape in shapes):
        is_numbers = len(last.axes) > 2 and all(axis.isdecimal() for axis in last.axes)
        if not is_numbers or "0" in last.axes or sorted(last.axes) == [*"1234"[: len(last.axes)]]:
            return None
    return Remark(label[1] if label and not is_chain else None, tuple(shapes))


class Documented(NamedTuple):
    shape: Written
    source: str  # "docstring", "comment", or "nameless" for a comment that names no parameter


_ENTRY = re.compile(
    r"([ \t]*+)(?:[-*] ++|[:@]param ++(?:\S++ ++(?=\w++ *+:))?)?[*`]*+(\w++)[*`]*+"
    r"(?=\s*+[:(\[=]|\s++(?:-|is|has|of|shape|size)|\.shape|\.size|'s)"
)
_HEDGE = re.compile(
    r"\b(or|either|if|unless|when|otherwise|list|lists|tuples?|dict|dictionary|sequence of|each|"
    r"pair|iterable|numpy|ndarray|np|broadcast\w*|e\.g|example|typically|usually|any|returns?|"
    r"output shape|range|format)\b",
    re.IGNORECASE,
)


def documented(name: str, docstring: str, comments: str, own: str) -> Documented | None:
    """What is written about a parameter, if that is one shape of one tensor.

    `own` is a comment that can only be about this parameter, though it may not name it.
    """
    texts = [(entry, "comment") for entry in _entries(name, re.sub(r"(?m)^#+", "", comments))]
    arguments = re.split(r"(?im)^\W*(?:returns?|outputs?|examples?|yields?)\W*$", docstring)[0]
    texts += ((entry, "docstring") for entry in _entries(name, arguments))
    found = [(shapes, text, source) for text, source in texts if (shapes := shapes_in(text))]
    if not found and (remark := remark_of(own)) and remark.label in (None, name):
        found = [([remark.shapes[0]], "", "nameless")]
    if len({shape.axes for shapes, _, _ in found for shape in shapes}) != 1:
        return None
    (shape, *_), text, source = found[0]
    if not shape.axes or _HEDGE.search(text) or not (shape.has_batch or shape.says_shape):
        return None
    return Documented(shape, source)


def _entries(name: str, text: str) -> Iterator[str]:
    """What follows the name where a line starts with it, in Google's, NumPy's or Sphinx's style."""
    lines = text.split("\n") if name in text else []
    for number, line in enumerate(lines):
        if (match := _ENTRY.match(line)) and match[2] == name:
            entry = [line[match.end() :]]
            for more in lines[number + 1 : number + 8]:
                is_deeper = len(more) - len(more.lstrip()) > len(match[1])
                if not is_deeper or re.match(r"\s*+(:\w|\w+( \(.*\))?:)(?<!hape:)", more):
                    break
                entry.append(more.strip())
            yield " ".join(entry)
