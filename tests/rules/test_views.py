"""What products, views and indexing know and report with symbolic sizes and unknown ranks.

The executor shows that their claims are true. These tests show that they make the claims, and
that torch confirms the example given for each refusal.
"""

import pytest

from shapecheck.executor.confirmation import Answer, confirm
from shapecheck.findings import codes
from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.replay import replay
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, FLOAT32, INT64
from shapecheck.tensors.layout import (
    ASSUMED_CONTIGUOUS,
    CONTIGUOUS,
    OPAQUE,
    channels_last,
    layout_of,
    row_major,
)
from shapecheck.tensors.scope import Scope, scope, using
from shapecheck.tensors.sizes import Source, opaque, symbol
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, Unknown


@pytest.fixture(autouse=True)
def fresh_scope():
    with using(Scope()):
        yield


def run(name, *args, **kwargs):
    return apply_rules(all_rules()[f"Tensor.{name}"], args, kwargs).result


def axes(names):
    return [symbol(name, Source.AXIS) for name in names.split()]


def floats(*dims, layout=CONTIGUOUS):
    return Tensor(dims, FLOAT32, layout)


def argument(*tail):
    return Tensor((Lead(Source.AXIS), *tail), ANY_DTYPE, ASSUMED_CONTIGUOUS)


def refusal(name, *args, **kwargs):
    with pytest.raises(ViolationError) as caught:
        run(name, *args, **kwargs)
    example = replay(f"Tensor.{name}", args, kwargs)
    assert confirm(caught.value.code.number, example.expression).answer is Answer.CONFIRMED
    return caught.value


def shape_of(name, *args):
    return show_dims(run(name, *args).dims)


def test_view_after_transpose_in_attention():
    B, H, T, D = axes("B H T D")
    mixed = run("transpose", floats(B, H, T, D), 1, 2)
    error = refusal("view", mixed, B, T, -1)
    assert (error.code, error.rename) == (codes.VIEW_STRIDES, "reshape")
    assert error.details == ("a tensor is (B, T, H, D), stored as (B, H, T, D)",)
    assert "reshape(B, T, -1)" in error.help
    assert replay("Tensor.view", (mixed, B, T, -1), {}).example == {"B": 2, "T": 3, "H": 4, "D": 5}
    assert run("reshape", mixed, B, T, -1).contiguous
    assert shape_of("view", mixed, B, T, H, 2, -1) == "(B, T, H, 2, D//2)"


def test_heads_that_are_merged_in_their_first_order_need_no_copy():
    B, T, C = axes("B T C")
    heads = symbol("heads", Source.PARAMETER)
    split = run("view", floats(B, T, C), B, T, heads, C // heads)
    restored = run("transpose", run("transpose", split, 1, 2), 1, 2)
    assert run("view", restored, B, T, C).contiguous


@pytest.mark.parametrize(("layout", "warnings"), [(ASSUMED_CONTIGUOUS, 1), (OPAQUE, 0)])
def test_only_a_known_layout_gives_an_error(layout, warnings):
    run("view", run("permute", floats(*axes("B T C"), layout=layout), 0, 2, 1), -1)
    assert [warning.code for warning in scope().warnings] == [codes.VIEW_STRIDES] * warnings


@pytest.mark.parametrize(("target", "warnings"), [((-1,), 1), ((4, -1), 1), ((4, 5, -1), 0)])
def test_view_of_a_transposed_argument_of_unknown_rank(target, warnings):
    run("view", run("transpose", argument(), 1, 2), *target)
    assert len(scope().warnings) == warnings


def test_a_size_that_may_be_one_gives_no_verdict():
    (B,) = axes("B")
    assert run("view", run("t", floats(opaque(), 3)), -1).layout is OPAQUE
    assert run("squeeze", floats(B, 3), 0).rank is None
    assert run("view", run("t", floats(B, 3)), -1).layout is OPAQUE


def test_a_view_keeps_the_layouts_that_allow_it():
    shape = (2, 3, 4, 5)
    either = floats(*shape, layout=layout_of(shape, row_major(shape), channels_last(shape)))
    assert run("view", either, 2, -1).contiguous
    assert refusal("view", run("transpose", either, 2, 3), -1).code is codes.VIEW_STRIDES


def test_element_counts():
    B, T = axes("B T")
    dim = symbol("dim", Source.PARAMETER)
    assert shape_of("view", floats(B, 16, 5, 5), -1, 400) == "(B, 400)"
    assert refusal("view", floats(B, T, 3 * dim), B, T, dim).code is codes.ELEMENT_COUNT
    assert refusal("view", floats(B, 10), B, 3, -1).code is codes.ELEMENT_COUNT
    assert refusal("view", floats(B, 10), B, 5.0, 2).code is codes.INVALID_ARGUMENT


def test_an_unknown_size_may_be_the_placeholder():
    size = opaque(least=None)
    assert shape_of("view", floats(12), size, 4) == "(3, 4)"
    assert shape_of("view", floats(16), size, 4) == "(4, 4)"


def test_unknown_ranks():
    x = floats(Lead(), 12)
    assert shape_of("view", x, *x.dims[:-1], -1, 4) == "(..., 3, 4)"
    assert refusal("view", x, *x.dims[:-1], -1, 5).code is codes.ELEMENT_COUNT
    assert shape_of("reshape", x, -1, 12) == "(?, 12)"
    assert shape_of("unflatten", x, -1, (2, -1)) == "(..., 2, 6)"
    assert shape_of("unsqueeze", x, -2) == "(..., 1, 12)"
    assert shape_of("__getitem__", x, (..., slice(6), None)) == "(..., 6, 1)"
    assert shape_of("matmul", x, floats(12, 7)) == "(..., 7)"
    assert shape_of("flatten", argument(), 2) == "(?, ?, ?)"
    assert shape_of("transpose", x, -1, -2) == "(..., 12, ?)"


def test_slices_of_a_symbolic_axis():
    (T,) = axes("T")
    bounds = [
        slice(1, None),
        slice(-1),
        slice(T // 2),
        slice(-1, None),
        slice(1, None, 2),
        slice(8),
    ]
    shapes = [shape_of("__getitem__", floats(T), each) for each in bounds]
    assert shapes == ["(T - 1,)", "(T - 1,)", "(T//2,)", "(1,)", "(T//2,)", "(?,)"]


def test_indices_and_masks():
    B, T = axes("B T")
    x, rows = floats(B, T, 8), Tensor((B,), INT64)
    assert shape_of("__getitem__", x, (rows, rows)) == "(B, 8)"
    assert shape_of("__getitem__", x, Tensor((B, T), BOOL)) == "(?, 8)"
    assert shape_of("__getitem__", x, Unknown()) == "(...,)"
    assert refusal("__getitem__", x, Tensor((B, T + 1), BOOL)).code is codes.MASK_SHAPE
    assert refusal("__getitem__", x, (0, 0, 0, 0)).code is codes.INDEX_RANK
    assert refusal("__getitem__", x, (..., [1, 8])).code is codes.INDEX_VALUE
    assert refusal("__setitem__", x, 0, floats(T, 4)).code is codes.IN_PLACE_SHAPE


def test_scatter():
    (B,) = axes("B")
    x, index = floats(B, 4), Tensor((B, 1), INT64, values=(2, 3))
    assert shape_of("scatter", x, 1, index, 1.0) == "(B, 4)"
    assert refusal("gather", x, 1, Tensor((B,), ANY_DTYPE)).code is codes.INDEX_RANK
    assert refusal("gather", floats(B, 3), 1, index).code is codes.INDEX_VALUE
    assert refusal("scatter", x, 1, index, 1.0, reduce=None).code is codes.INVALID_ARGUMENT
    assert refusal("scatter_add", x, 1, index, 1.0).code is codes.INVALID_ARGUMENT


@pytest.mark.parametrize(
    ("name", "left", "right", "rename"),
    [
        ("mm", (5, 2, 3), (3, 4), "matmul"),
        ("mm", (5, 2, 3), (4, 4), None),
        ("bmm", (1, 2, 3), (5, 3, 4), "matmul"),
        ("bmm", (2, 2, 3), (5, 3, 4), None),
        ("dot", (2, 3), (3,), "matmul"),
        ("dot", (3, 3), (3, 3), None),
    ],
)
def test_matmul_is_offered_only_where_it_is_meant(name, left, right, rename):
    assert refusal(name, floats(*left), floats(*right)).rename == rename


def test_a_missing_transpose_is_suggested():
    assert "transpose" in refusal("matmul", floats(2, 5, 3), floats(2, 5, 3)).help


def test_text_in_a_replayed_call_stays_text():
    index = Tensor((2, 1), INT64)
    arguments = (floats(2, 4), 1, index, 1.0), {"reduce": "') + 1/0 + ('\n"}
    confirmation = confirm("SHP801", replay("Tensor.scatter", *arguments).expression)
    assert "reduce argument must be" in confirmation.explanation


def test_a_view_that_works_only_for_two_columns_is_a_warning():
    B, T, V = axes("B T V")
    run("view", run("__getitem__", floats(B, T, V), (slice(None), slice(-1))), -1, V)
    assert [warning.code for warning in scope().warnings] == [codes.VIEW_STRIDES]


def test_an_inferred_length_is_the_caller_s_choice():
    (B,) = axes("B")
    heads = run("transpose", run("view", floats(Lead(Source.AXIS), 64), B, -1, 4, 16), 1, 2)
    mixed = run("transpose", heads.new(), 1, 2)
    assert refusal("view", mixed, B, -1, 64).code is codes.VIEW_STRIDES


def test_an_example_makes_divisions_come_out():
    width, ratio = symbol("width", Source.PARAMETER), symbol("ratio", Source.PARAMETER)
    operands = floats(5, 4 * width), floats(width, width // ratio)
    assert replay("Tensor.mm", operands, {}).example == {"width": 6, "ratio": 2}


def test_an_index_is_not_checked_if_the_result_may_be_empty():
    (T,) = axes("T")
    assert shape_of("__getitem__", floats(2, 3), ([5], slice(2, T))) == "(1, ?)"
