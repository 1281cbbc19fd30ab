import random

import pytest

from shapecheck.findings.analysis import Failure
from shapecheck.findings.finding import Span
from shapecheck.project.files import Sources
from shapecheck.project.merge import merge_findings
from shapecheck.project.results import Result
from shapecheck.project.suppressions import Suppressions, parse_suppressions

CHAIN = (("/train.py", 1), ("/model.py", 2), ("/lib.py", 3), ("/lib.py", 4))


def failure(stack=CHAIN, severity="error", **fields):
    return Failure("SHP202", "bad", stack, severity, **fields)


def result(*failures, **fields):
    """Node n lies on line n."""
    files = ("/train.py", "/model.py", "/lib.py")
    spans = {path: {n: Span(None, n, 1, n, 5) for n in range(1, 5)} for path in files}
    short_paths = {path: path[1:] for path in files}
    return Result(failures=[*failures], spans=spans, short_paths=short_paths, **fields)


def merged(results, texts=None, noqa=True, off="SHP005"):
    suppressions = Suppressions(Sources(texts), noqa)
    return merge_findings(results, suppressions, lambda code, path: code != off)


def test_a_finding_sits_on_the_innermost_checked_frame():
    results = {"/train.py": result(failure(rename="reshape")), "/model.py": result()}
    (finding,) = merged(results)
    assert (finding.path, finding.line, finding.message) == ("/model.py", 2, "bad (in lib.py:4)")
    assert [(note.path, note.line) for note in finding.notes] == [CHAIN[0], *CHAIN[2:]]
    assert finding.rename is None
    (finding,) = merged({**results, "/lib.py": result()})
    assert (finding.line, finding.message, finding.rename) == (4, "bad", "reshape")


def test_a_failure_outside_the_checked_files_is_dropped():
    assert merged({"/train.py": result(failure(CHAIN[2:]))}) == []


@pytest.mark.parametrize("order", [1, -1])
def test_one_place_gives_its_surest_finding(order):
    results = [
        ("/model.py", result(failure(CHAIN[1:2], "warning"), failure(CHAIN[1:2], presumed=True))),
        ("/train.py", result(failure(CHAIN[:2], help="sure"))),
    ]
    assert [finding.help for finding in merged(dict(results[::order]))] == ["sure"]


@pytest.mark.parametrize(("presumed", "count"), [(True, 0), (False, 1)])
def test_a_working_call_withdraws_only_a_presumed_failure(presumed, count):
    results = {
        "/model.py": result(failure(CHAIN[1:], presumed=presumed)),
        "/train.py": result(succeeded={"/model.py": [2], "/lib.py": [3, 4]}),
    }
    assert len(merged(results)) == count


@pytest.mark.parametrize(
    ("line", "is_hidden"),
    [
        ("x  # shapecheck: ignore[SHP202]", True),
        ("x  # type: ignore  #shapecheck:ignore[SHP101, view-strides] as meant", True),
        ("x  # shapecheck: ignore", True),
        ("x  # noqa", True),
        ("x  # NOQA:E501,SHP2", True),
        ("x  # noqa: E501 because SHP202", False),
        ("x  # noqa: S", False),
        ("x  # shapecheck: ignore[SHP101]", False),
        ("x  # shapecheck: ignore[]", False),
        ("x  # shapecheck: ignore[SHP101", False),
        ("x  # shapecheck: ignored", False),
        ("x = '# shapecheck: ignore'", False),
        ("x\n# shapecheck: ignore", False),
    ],
)
def test_suppression_comments(line, is_hidden):
    findings = merged({"/train.py": result(failure())}, {"/train.py": line})
    assert (findings == []) == is_hidden


def test_only_our_own_comment_counts_on_other_frames_and_in_the_plugins():
    results = {"/train.py": result(failure())}
    assert not merged(results, {"/model.py": "\nx  # shapecheck: ignore[SHP202]"}, noqa=False)
    assert merged(results, {"/model.py": "\nx  # noqa"})
    assert merged(results, {"/train.py": "x  # noqa"}, noqa=False)


def test_unused_suppressions():
    lines = [
        "x  # shapecheck: ignore[SHP202, SHP101, SHP905, misspelt]",
        "x  # shapecheck: ignore",
        "x  # noqa: E501, SHP202",
        "x  # noqa",
    ]
    findings = merged(
        {"/train.py": result(failure())}, {"/train.py": "\n".join(lines)}, off="SHP905"
    )
    assert [(f.line, f.column, f.message.partition("finding")[2]) for f in findings] == [
        (1, 4, " of SHP101, misspelt"),
        (2, 4, ""),
        (3, 4, " of SHP202"),
    ]


def test_a_suppressions_span_is_its_own_text():
    generator = random.Random(0)
    pieces = [
        "#",
        " noqa",
        ":",
        " shapecheck: ignore",
        "[",
        "]",
        "SHP1",
        ",",
        "'",
        '"""',
        "\n",
        "\\",
    ]
    seen = 0
    for _ in range(2_000):
        text = "".join(generator.choices(pieces, k=12))
        for each in parse_suppressions(text):
            line = text.split("\n")[each.span.line - 1]
            comment = line[each.span.column - 1 : each.span.end_column - 1]
            assert comment.startswith("# noqa" if each.is_noqa else "# shapecheck")
            seen += 1
    assert seen > 50


def test_of_several_failures_within_one_call_the_first_is_shown():
    first, later = failure(help="first"), failure(CHAIN[:3], help="later")
    (finding,) = merged({"/train.py": result(first, later)})
    assert finding.help == "first"
