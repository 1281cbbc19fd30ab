"""The commands in a Markdown file's code blocks, with their placeholders as unknown words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shapecheck.findings.analysis import Place
from shapecheck.readers.shell.scripts import read_code
from shapecheck.readers.shell.state import Reading
from shapecheck.readers.shell.texts import Piece, Text, unknown

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_NESTING = 2

_FENCE = re.compile(r"^ *(```|~~~)", re.MULTILINE)
_LANGUAGES = re.compile(
    r"|(ba|z)?sh|shell.*|console|terminal|cmd|command.*|text|txt|plain.*|python3?|py|slurm|bat|ps1"
)
_PROMPT = re.compile(r"\s*(?:\([\w.-]+\) )?(?:[\w.-]+@\S+)?[$>%❯] +|\s*!(?=\w)")  # noqa: RUF001
_PLACEHOLDER = re.compile(
    r"""
      <[^\s<>(][^<>]*>
    | (?<![^\s"']) \[ (?![\s\[]) (?: [^\[\]] | \[[^\[\]]*\] )* \]
    | (?<==) \[ [^\[\],]* [^\W\d] [^\[\],]* \]
    | (?<![$\w]) \{\{? [^{}:]+ \}\}?
    | \$\{ [^{}]* [ ] [^{}]* \}
    | (?<!\S) \( [^()]* \) (?=\s|$) (?<!\)\))
    | [^\s="']* (?: \.\.\.+(?!/) | … ) [^\s"'\\]*
    | (?<![^\s=]) [\w.-]+ (?: \|[\w.-]+ )+ (?!\S)
    | [^\s="'$]* (?i: path[/_-]to | your[/_-] | xxx ) [^\s="'\\]* (?![^\s"'\\])
    | (?<![^\s=]) (?<=.) (?: [A-Z]+_ )* (?: PATH | DIR | FILE | NAME | ARGS | OPTIONS )
      (?: _[A-Z]+ )* (?![^\s/])
    """,
    re.VERBOSE,
)
# Within a sentence, a command is often only the part that the sentence is about.
_LONE_COMMAND = re.compile(r"\s*([-*+] +|\d+\. +)?(`+) ?((?:\$ )?(?:python|torchrun)[^`]+)\2\W*")
_NAMED_VALUE = re.compile(r"--([\w-]+)[ =]+([A-Z][A-Z_]+)(?!\S)")
_SEVERAL = re.compile(r"^[\[(<{]\W*-|^\(|\.\.\.$|…|args|opt|flag|param|overrid", re.IGNORECASE)
_CONTINUED = re.compile(r"\s\\\s+(#.*)?$|\s[\^`]\s*$")
_USAGE = re.compile(r"(\$ )?usage: (?!python)")  # what `--help` prints
_LAUNCH = re.compile(r"python|torchrun")
_OPTION_LINE = re.compile(r"\s*(--\w|\[-|\.\.\.|…)")


def read_markdown(reading: Reading, path: str, text: str) -> None:
    reading.is_prose = True
    lines = text.split("\n")
    for token, offset in _tokens(text):
        language = token.info.strip(" {}.").partition(" ")[0].lower()
        if token.type in ("fence", "code_block") and token.map and _LANGUAGES.fullmatch(language):
            first = offset + token.map[0] + (token.type == "fence")
            block = []
            for at, line in enumerate(token.content.split("\n")[:-1], first):
                line = line.lstrip()
                column = max(len(lines[at]) - len(line), 0) + 1
                block.append(Piece(line, Place(path, at + 1, column, len(line))))
            is_python = language.startswith("py") or token.content.startswith(("import ", "from "))
            if not is_python or re.search(r"^\W*(python|torchrun)", token.content, re.MULTILINE):
                read_code(reading, tuple(_code(block)))
        elif token.type == "inline" and token.map:
            for at in range(*token.map):
                if (span := _LONE_COMMAND.fullmatch(lines[at])) and span[3] in token.content:
                    place = Place(path, at + 1, span.start(3) + 1, len(span[3]))
                    read_code(reading, tuple(_code([Piece(span[3], place)])))


def _tokens(text: str, offset: int = 0, depth: int = 0) -> Iterator[tuple[Token, int]]:
    """Each with the line that its map counts from. MkDocs indents whole fences under a tab."""
    from markdown_it import MarkdownIt

    for token in MarkdownIt("commonmark").disable(["inline", "text_join"]).parse(text):
        is_nested = token.type == "code_block" and _FENCE.search(token.content)
        if is_nested and token.map and depth < MAX_NESTING:
            yield from _tokens(token.content, offset + token.map[0], depth + 1)
        else:
            yield token, offset


def _code(block: list[Piece]) -> Iterator[Piece]:
    """Shell code from what people type: prompts, output, and lines that go on without saying so."""
    has_prompts = any(line.text.startswith("$ ") for line in block)
    lines: list[Piece] = []
    goes_on = False
    is_help: object = False
    for line in block:
        prompt = _PROMPT.match(line.text)
        is_help = _USAGE.match(line.text) or (is_help and not (prompt or _LAUNCH.match(line.text)))
        if is_help:
            continue
        if goes_on and line.text.startswith("#"):
            continue
        if prompt or goes_on or not has_prompts or _OPTION_LINE.match(line.text):
            lines.append(line.part(prompt.end() if prompt else 0, len(line.text)))
            goes_on = bool(_CONTINUED.search(line.text)) or line.text.endswith("\\")
    for at, line in enumerate(lines):
        following = next((each.text for each in lines[at + 1 :] if each.text[:1] != "#"), "")
        if line.text.startswith("#"):
            continue
        end = re.search(r"\s*\\?\s*(\s#.*)?$|\s[\^`]\s*$", line.text)
        line, tail = line.part(0, end.start() if end else len(line.text)), end[0] if end else ""
        yield from _with_placeholders(line)
        is_continued = tail.strip()[:1] in ("\\", "^", "`") or _OPTION_LINE.match(following)
        yield Piece(" " if is_continued and following else "\n")


def _with_placeholders(line: Piece) -> Text:
    spans = [found.span() for found in _PLACEHOLDER.finditer(line.text)]
    spans += [
        found.span(2)
        for found in _NAMED_VALUE.finditer(line.text)
        if found[1].replace("-", "_").upper() == found[2]
    ]
    pieces: list[Piece] = []
    done = 0
    for start, end in sorted(spans):
        text = line.text[start:end]
        if start >= done and (start or not text.startswith("(")):
            pieces += [line.part(done, start), *unknown(text, bool(_SEVERAL.search(text)))]
            done = end
    return (*pieces, line.part(done, len(line.text)))
