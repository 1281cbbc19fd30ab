import ast
import random
from pathlib import Path

import libcst
import msgspec
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from shapecheck.project.stack import on_deep_stack
from shapecheck.syntax import limits, nodes
from shapecheck.syntax.parsing import ParsedFile
from shapecheck.syntax.positions import locate
from shapecheck.syntax.statements import Lowering

EVERY_KIND = '''\
"""A docstring."""
import a.b as c, d
from ..e.f import (g as h,
                   i)
from . import *

@decorate(1)
class Größe[T](Base, *more, flag=True):
\tasync def method(self, a, /, b: int = -1, *rest: *Ts, c=2.5j, **named) -> None:
\t\tglobal counter
\t\tasync with a as (x, y), b:
\t\t\tasync for item, *others in await c:
\t\t\t\tyield from item
\t\t\telse:
\t\t\t\tdel a.b, (c[0], d); pass

type Pair[T] = tuple[T, T]
value: "é" = (a + b) @ c[1:, ..., ::2, None] if not x < y <= z else (
    lambda p, *, q=1: {**p, 1: {q}}  # remark
)
total += [k for k, v in pairs if (n := v) for _ in k] or {k: v for k in ()} and f(*a, **b)
text = f"{x!r:>{width}} {y=} {{" 'tail' "😀", b"a" b"b", \\
    (z for z in zs)
while x:
    try:
        assert x, "why"
    except* (A, B) as error:
        raise C from error
    finally:
        continue
match point:
    case [1, -2.0, *rest] | (None, _) as both if both: break
    case {"k": Point(0, y=a.b), **others}:
        return
'''


def lower(source):
    parsed = ParsedFile("a.py", source)
    assert parsed.problems == []
    return parsed.tree


def walk(item):
    if isinstance(item, msgspec.Struct):
        yield item
        item = msgspec.structs.astuple(item)
    if isinstance(item, list | tuple):
        for part in item:
            yield from walk(part)


def names(source, kinds=(nodes.Name, nodes.Attribute, nodes.Parameter, nodes.Function)):
    return [node.name for node in walk(lower(source)) if isinstance(node, kinds)]


def problem(source):
    (found,) = on_deep_stack(lambda: ParsedFile("a.py", source).problems)
    return found


def test_ids_are_unique_and_the_tree_survives_the_cache():
    tree = lower(EVERY_KIND)
    ids = [node.id for node in walk(tree) if isinstance(node, nodes.Node)]
    assert len(set(ids)) == len(ids) and max(ids) < tree.node_count
    stored = msgspec.msgpack.encode(tree)
    assert repr(msgspec.msgpack.decode(stored, type=nodes.Tree)) == repr(tree)
    assert (tree.global_names, tree.stored_attributes) == (["counter"], ["b"])


@pytest.mark.parametrize("source", [EVERY_KIND, Path(limits.__file__).read_text()], ids=len)
def test_positions_are_those_of_libcst(source):
    wrapper = MetadataWrapper(libcst.parse_module(source))
    expected, lowering = wrapper.resolve(PositionProvider), Lowering()
    lowering.add(wrapper.module)
    spans = locate(wrapper.module, lowering.origins)
    for node, span in zip(lowering.origins, spans, strict=True):
        start, end = expected[node].start, expected[node].end
        assert (span.line, span.column - 1) == (start.line, start.column)
        if isinstance(node, libcst.BaseCompoundStatement | libcst.ImportFrom):
            assert span.end_line == start.line
        else:
            assert (span.end_line, span.end_column - 1) == (end.line, end.column)


@pytest.mark.parametrize(
    "literal",
    [
        "0x_ff", "-0b11", "00", "1_0.5e-1", "-1e999", "-9223372036854775808", "None", "True", "''",
        r"'a\tb\N{BULLET}\q'", r"R'\n'", "'''it's\\\n\"'''", "'a' \"b\" r'\\c'", '""""a"""', "u'é'",
    ],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_constants_have_pythons_values(literal):
    assert repr(lower(f"x = {literal}").body[0].value.value) == repr(ast.literal_eval(literal))


@pytest.mark.parametrize(
    ("literal", "kind"),
    [("9223372036854775808", "int"), (r"'\ud800'", "str"), ("b'a' Rb'b'", "bytes")],
)
def test_constants_that_cannot_be_stored_keep_their_type(literal, kind):
    assert lower(f"x = {literal}").body[0].value.kind == kind


def test_formatted_strings():
    text, plain, padded = lower(r"x = f'{{a\t{b}{c!r:>3}'").body[0].value.parts
    assert (text.value, plain.name, padded.function.name) == ("{a\t", "b", "format")
    assert padded.args[0].function.name == "repr"
    assert padded.args[1].parts[0].value == ">3"


@pytest.mark.skipif(not hasattr(libcst, "TemplatedString"), reason="this LibCST has no t-strings")
def test_a_template_is_no_string():
    assert isinstance(lower("x = t'{a}'").body[0].value, nodes.Call)


def test_a_trailing_comma_makes_an_index_a_tuple():
    single, paired = (statement.value.index for statement in lower("a[0]\na[0,]").body)
    assert (type(single), type(paired)) == (nodes.Constant, nodes.Display)


def test_private_names_are_mangled_as_python_does():
    source = "class _A(__b):\n def __m(s, __p): return s.__x, s.__y__, f(__k=__v)\n__z"
    assert names(source) == [
        "__b", "_A__m", "s", "_A__p", "_A__x", "s", "__y__", "s", "f", "_A__v", "__z",
    ]  # fmt: skip
    assert [n.keywords[0][0] for n in walk(lower(source)) if isinstance(n, nodes.Call)] == ["__k"]


def test_identifiers_are_normalised():
    assert names("\N{MICRO SIGN}.\N{LATIN SMALL LIGATURE FI}t") == ["fit", "\u03bc"]


def test_only_the_function_that_yields_is_a_generator():
    source = "def a():\n def b(): yield\n lambda: (yield)\ndef c():\n def d(x=(yield)): pass"
    functions = [node for node in walk(lower(source)) if isinstance(node, nodes.Function)]
    assert [each.name for each in functions if each.is_generator] == ["b", "<lambda>", "c"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("utf-8", "cp1252").encode("cp1252"),
        lambda text: "\ufeff" + text.replace("utf-8", "cp1252").rstrip(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(saved):
    text = "# coding: utf-8\ngröße = '''é\n''' + y\n"
    clean, other = ParsedFile("a.py", text), ParsedFile("a.py", saved(text))
    assert (repr(other.tree), other.spans) == (repr(clean.tree), clean.spans)


@pytest.mark.parametrize(
    ("source", "code", "line", "column", "cause"),
    [
        ("a = 1\né = (1,\nb = 2\n", "SHP001", 2, 5, "never closed"),
        ("if a:\nb = 1\n\n\nc = 2\n", "SHP001", 2, 1, "indented block"),
        ("a = 1\nb = 'text\n", "SHP001", 2, 5, "unterminated string"),
        ("a = 1\nprint 'b'\n", "SHP001", 2, 1, "parentheses"),
        (b"a = 1\n\n\nb = '\xe9'\n", "SHP002", 4, 1, "0xe9"),
        (b"# coding: nonsense\n", "SHP002", 1, 1, "nonsense"),
        ("a = 1\n".encode("utf-16"), "SHP002", 1, 1, "UTF-8"),
    ],
)
def test_faults_have_their_place_and_cause(source, code, line, column, cause):
    found = problem(source)
    assert (found.code, found.line, found.column) == (code, line, column)
    assert cause in found.message


def test_newer_syntax_is_not_blamed_for_a_later_fault():
    assert problem("type A = int\ndef f[T](): pass\n\nx = 1 +* 2\n").line == 4


def test_valid_code_that_libcst_refuses_is_no_syntax_error():
    problems = ParsedFile("a.py", "(x): int = 1\n").problems
    assert [each.code for each in problems] in ([], ["SHP003"])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = a" + " or a" * 10_000, "operators in one expression"),
        ("x = (a" + "\n.b()" * 1_500 + ")", "operators in one expression"),
        ("x = " + "[" * 300 + "]" * 300, "nested brackets"),
        ("if a: pass\n" + "elif a: pass\n" * 3_000, "branches"),
        ("a\n" * 100_001, "lines"),
        ("#" * (limits.MAX_SOURCE_SIZE + 1), "4 MiB"),
    ],
    ids=lambda value: value[:12],
)
def test_input_beyond_a_limit_is_refused(source, cause):
    found = problem(source)
    assert found.code == "SHP003" and cause in found.message


def test_input_within_the_limits_is_lowered_and_located():
    source = f"x = a{' + a' * 1_900}\ny = [{'-1, ' * 3_000}]\nz = '{'(+' * 3_000}'\n"
    assert on_deep_stack(lambda: ParsedFile("a.py", source).spans)[-1].line == 3


def test_damaged_source_gives_a_tree_with_places_or_a_problem():
    generator = random.Random(0)
    lines = EVERY_KIND.splitlines(keepends=True)
    for _ in range(200):
        damaged = [*lines]
        index = generator.randrange(len(lines))
        at = generator.randrange(len(lines[index]))
        damaged[index] = lines[index][:at] + generator.choice("*:,( \\'1") + lines[index][at + 1 :]
        parsed = ParsedFile("a.py", "".join(damaged))
        assert parsed.problems or len(parsed.spans) == parsed.tree.node_count
