"""What the elementwise, creation and reduction rules keep when much is unknown.

The executor shows that their claims are true. These tests show that they make the claims.
"""

import pytest

from shapecheck.findings import codes
from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, FLOAT32, FLOAT64, INT64, Device, Kind
from shapecheck.tensors.scope import Scope, scope, using
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.tensor import Tensor, TorchSize, show_dims
from shapecheck.tensors.unknowns import Lead, Many, Number, Unknown

B, T = symbol("B", Source.AXIS), symbol("T", Source.AXIS)
RANKED = Tensor((B, T, 8), FLOAT32)
UNRANKED = Tensor((Lead(), T, 8), FLOAT32)


@pytest.fixture(autouse=True)
def fresh_scope():
    with using(Scope()):
        yield


def run(name, *args, **kwargs):
    return apply_rules(all_rules()[name], args, kwargs).result


@pytest.mark.parametrize(
    ("name", "args", "shape", "dtype"),
    [
        ("Tensor.mean", (UNRANKED, -1, True), "(..., T, 1)", FLOAT32),
        ("Tensor.sum", (UNRANKED, -2), "(..., 8)", FLOAT32),
        ("Tensor.sum", (UNRANKED,), "()", FLOAT32),
        ("Tensor.argmax", (UNRANKED, -1), "(..., T)", INT64),
        ("Tensor.sum", (RANKED, Number(Kind.INTEGER)), "(?, ?)", FLOAT32),
        ("Tensor.softmax", (RANKED, Unknown()), "(B, T, 8)", FLOAT32),
        ("Tensor.clamp", (RANKED, 0, Unknown()), "(B, T, 8)", FLOAT32),
        ("Tensor.to", (RANKED, Unknown()), "(B, T, 8)", ANY_DTYPE),
        ("Tensor.to", (RANKED, Device()), "(B, T, 8)", FLOAT32),
        ("Tensor.to", (RANKED, Unknown(), FLOAT64), "(B, T, 8)", FLOAT64),
        ("Tensor.type", (RANKED, "torch.cuda.LongTensor"), "(B, T, 8)", INT64),
        ("torch.zeros", (Lead(), T, 4), "(..., T, 4)", FLOAT32),
        ("torch.zeros", (B, Many(), 4), "(..., 4)", FLOAT32),
        ("torch.zeros", (Unknown(),), "(...,)", FLOAT32),
        ("torch.arange", (0, 2 * T, 2), "(T,)", INT64),
        ("torch.arange", (10**12,), "(1000000000000,)", INT64),
        ("torch.tensor", ([[B, T], [Unknown(), 1]],), "(2, 2)", ANY_DTYPE),
        ("torch.tensor", ([Many(lambda: [1.0, 2.0])],), "(?, 2)", FLOAT32),
        ("torch.tensor", ([Unknown()],), "(...,)", ANY_DTYPE),
        ("torch.Tensor", (TorchSize((B, 3)),), "(B, 3)", FLOAT32),
        ("torch.cuda.FloatTensor", (B, 3), "(B, 3)", FLOAT32),
    ],
)
def test_result(name, args, shape, dtype):
    result = run(name, *args)
    assert (show_dims(result.dims), result.dtype) == (shape, dtype)


def test_topk_on_an_unknown_rank():
    assert show_dims(run("Tensor.topk", UNRANKED, 3).indices.dims) == "(..., T, 3)"


def test_max_with_an_unknown_argument_may_be_a_pair():
    assert isinstance(run("torch.max", RANKED, Unknown()), Unknown)


def test_ranges_of_values():
    assert run("torch.tensor", [[3, -1], [0, 9]]).values == (-1, 9)
    assert run("Tensor.__add__", run("torch.arange", 1, 8, 3), 1).values == (2, 8)
    assert run("torch.tensor", [3, Number(Kind.INTEGER)]).values is None


def test_the_default_dtype_is_followed():
    run("torch.set_default_dtype", FLOAT64)
    assert run("torch.ones", 2).dtype is FLOAT64


@pytest.mark.parametrize(
    ("name", "args", "code"),
    [
        ("Tensor.__sub__", (1, Tensor((B,), BOOL)), codes.DTYPE_UNSUPPORTED),
        ("Tensor.masked_fill", (RANKED, Tensor((T, 8), INT64), 0), codes.INDEX_DTYPE),
        ("torch.tensor", ([[1, 2], [3]],), codes.CONCAT_SIZE),
        ("torch.tensor", ([Tensor((2,), FLOAT32)],), codes.TENSOR_RANK),
        ("torch.zeros", (2, 1.5), codes.INVALID_ARGUMENT),
        ("Tensor.topk", (UNRANKED, 9), codes.INDEX_VALUE),
    ],
)
def test_refusal(name, args, code):
    with pytest.raises(ViolationError) as refusal:
        run(name, *args)
    assert refusal.value.code is code


@pytest.mark.parametrize(
    ("shape", "dim", "warns"),
    [
        ((B, 1), 1, True),
        ((B, T, 1), -1, True),
        ((1, 10), 0, True),
        ((B, 1), 0, False),
        ((1, 1), 1, False),
        ((1,), 0, False),
        ((B, T), -1, False),
        ((B, 8, 1, 1), -1, False),
    ],
)
def test_softmax_over_one_element(shape, dim, warns):
    run("torch.softmax", Tensor(shape, FLOAT32), dim)
    assert [warning.code for warning in scope().warnings] == [codes.SINGLE_SOFTMAX] * warns


def test_an_unknown_bias_may_enlarge_a_bilinear_result():
    rows, weight = Tensor((B, 8), FLOAT32), Tensor((4, 8, 8), FLOAT32)
    assert show_dims(run("torch.nn.functional.bilinear", rows, rows, weight).dims) == "(B, 4)"
    result = run("torch.nn.functional.bilinear", rows, rows, weight, Unknown())
    assert isinstance(result, Unknown) or result.rank is None


def test_a_tensor_without_axes_may_widen_a_cosine_similarity():
    result = run("torch.cosine_similarity", RANKED, Tensor((), FLOAT64))
    assert result.dtype is not FLOAT32
