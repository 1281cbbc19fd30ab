"""What the rules of torch.nn keep when much is unknown, and what they tell the user.

The executor shows that their claims are true. These tests show that they make the claims.
"""

import pytest

from shapecheck.findings import codes
from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules, spellings
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import ANY_DTYPE, FLOAT32, FLOAT64, INT64
from shapecheck.tensors.facts import differs, equal
from shapecheck.tensors.layout import OPAQUE, channels_last, row_major
from shapecheck.tensors.scope import Scope, scope, using
from shapecheck.tensors.sizes import Source, opaque, symbol
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, Unknown

B, H, W = (symbol(name, Source.AXIS) for name in "BHW")


@pytest.fixture(autouse=True)
def fresh_scope():
    with using(Scope()):
        yield


def run(name, *args, **kwargs):
    (full,) = spellings(name)
    return apply_rules(all_rules()[full], args, kwargs).result


def floats(*dims):
    return Tensor(dims, FLOAT32)


def labels(*dims):
    return Tensor(dims, INT64)


def argument():
    return Unknown("x", from_caller=True)


IMAGE, FILTERS = floats(B, 3, H, W), floats(8, 3, 3, 3)


@pytest.mark.parametrize(
    ("name", "args", "options", "shape"),
    [
        ("F.linear", (Unknown(), floats(8, 4), Unknown()), {}, "(..., 8)"),
        ("F.layer_norm", (Unknown(), (4,), floats(4)), {}, "(..., 4)"),
        ("F.embedding", (Unknown(), floats(10, 4)), {}, "(..., 4)"),
        ("F.conv2d", (IMAGE, FILTERS), {"padding": 1}, "(B, 8, H, W)"),
        ("F.conv2d", (IMAGE, FILTERS), {"stride": Unknown()}, "(B, 8, ?, ?)"),
        ("F.conv2d", (IMAGE, floats(8, 3, opaque(), 5)), {"padding": "same"}, "(B, 8, H, W)"),
        ("F.conv2d", (argument(), FILTERS), {"padding": 1}, "(?, 8, ?, ?)"),
        ("F.conv2d", (Unknown(), FILTERS), {"padding": 1}, "(..., 8, ?, ?)"),
        ("F.conv_transpose2d", (IMAGE, floats(3, 8, 4, 4), None, 2, 1), {}, "(B, 8, 2*H, 2*W)"),
        ("F.max_pool2d", (IMAGE, 2), {}, "(B, 3, H//2, W//2)"),
        ("F.max_pool2d", (IMAGE, 2), {"ceil_mode": True}, "(B, 3, (H + 1)//2, (W + 1)//2)"),
        ("F.max_pool2d", (floats(B, 3, 8, 7), 2), {"ceil_mode": Unknown()}, "(B, 3, 4, ?)"),
        ("F.adaptive_avg_pool2d", (argument(), 1), {}, "(..., 1, 1)"),
        ("F.interpolate", (IMAGE, None, 2.0), {}, "(B, 3, 2*H, 2*W)"),
        ("F.interpolate", (IMAGE, Unknown()), {}, "(B, 3, ?, ?)"),
        ("F.interpolate", (Unknown(), (H, W)), {}, "(?, ?, H, W)"),
        ("F.pad", (floats(Lead(), W), (1, 2)), {}, "(..., W + 3)"),
        ("F.dropout", (IMAGE, Unknown(), Unknown()), {}, "(B, 3, H, W)"),
        ("F.cross_entropy", (Unknown(), Unknown()), {}, "()"),
        ("F.cross_entropy", (floats(B, 10), Unknown()), {"reduction": "none"}, "(B,)"),
    ],
)
def test_the_shape_survives_unknown_operands(name, args, options, shape):
    assert show_dims(run(name, *args, **options).dims) == shape


def test_a_layer_teaches_the_size_of_its_input():
    features = opaque()
    run("F.linear", floats(B, features), floats(8, 4))
    assert equal(features, 4)


def test_a_convolution_of_an_argument_has_one_of_two_formats():
    result = run("F.conv2d", Tensor(IMAGE.dims, ANY_DTYPE, OPAQUE), FILTERS)
    assert result.stride_options == (row_major(result.shape), channels_last(result.shape))
    assert run("F.max_pool2d", result, 1).stride_options == result.stride_options
    assert run("F.conv2d", IMAGE, FILTERS).contiguous is True


def test_symbolic_groups_and_kernels_may_be_trivial():
    channels, groups, kernel = (Unknown(name, from_caller=True) for name in ("c", "g", "k"))
    weight = run("_shapecheck.filters", None, channels, channels, groups, False, (kernel, kernel))
    result = run("F.conv2d", floats(B, channels.as_size(), H, W), weight, groups=groups)
    assert equal(result.shape[1], channels.as_size())
    assert not differs(channels.as_size(), groups.as_size())
    assert not differs(result.shape[2], H)
    with pytest.raises(ViolationError):
        run("F.conv2d", floats(B, 2 * channels.as_size(), H, W), weight, groups=groups)


@pytest.mark.parametrize(
    ("name", "args", "code", "advice"),
    [
        ("F.linear", (floats(B, 588), floats(10, 640)), codes.INNER_SIZE, "in_features=588"),
        ("F.linear", (floats(B, 16, 5, 5), floats(10, 400)), codes.INNER_SIZE, ".flatten(1)"),
        ("F.linear", (floats(B, 16, 7), floats(10, 16)), codes.INNER_SIZE, ".transpose(1, -1)"),
        ("F.linear", (Tensor((B, 4), FLOAT64), floats(2, 4)), codes.DTYPE_MISMATCH, "float32"),
        ("F.conv2d", (floats(B, 1, H, W), FILTERS), codes.LAYER_FEATURES, "in_channels=1"),
        ("F.conv2d", (floats(B, 32, 32, 3), FILTERS), codes.LAYER_FEATURES, ".movedim(-1, 1)"),
        ("F.conv2d", (floats(B, 784), FILTERS), codes.LAYER_RANK, ".unsqueeze"),
        ("F.conv2d", (floats(B, 3, 2, 2), FILTERS), codes.WINDOW_SIZE, "more padding"),
        ("F.layer_norm", (floats(B, 6), (8,)), codes.LAYER_FEATURES, "normalized_shape=6"),
        ("F.cross_entropy", (floats(B, 10), labels(B, 1)), codes.LOSS_TARGET, ".squeeze"),
        ("F.cross_entropy", (floats(B, 10), labels(B, 10)), codes.LOSS_TARGET, ".argmax(1)"),
        ("F.cross_entropy", (floats(B, 7, 10), labels(B, 7)), codes.LOSS_TARGET, "dim 1"),
        ("F.cross_entropy", (floats(B, 10), floats(B)), codes.DTYPE_MISMATCH, ".long()"),
        ("F.binary_cross_entropy", (floats(B, 1), floats(B)), codes.LOSS_TARGET, ".unsqueeze"),
    ],
)
def test_a_refusal_says_what_to_do(name, args, code, advice):
    with pytest.raises(ViolationError) as caught:
        run(name, *args)
    assert caught.value.code is code
    assert advice in caught.value.help


SOME = opaque()


@pytest.mark.parametrize(
    ("prediction", "target", "is_suspect"),
    [
        ((B, 1), (B,), True),
        ((8,), (8, 1), True),
        ((SOME, 1), (SOME,), True),
        ((8, 1), (8, 3), True),
        ((8, 1, 3), (8, 3), True),
        ((8, 1), (), False),
        ((8, 1), (1,), False),
        ((1, 1), (1,), False),
        ((1, 8), (8,), False),
        ((8, 3), (3,), False),
        ((8, 1), (SOME,), False),
        ((8, 1), (8, SOME), False),
        ((8, 1), (Lead(),), False),
        ((8, 4, 1), (8, 1, 4), False),
    ],
)
def test_a_loss_warns_only_of_a_sure_broadcast(prediction, target, is_suspect):
    run("F.mse_loss", floats(*prediction), floats(*target))
    assert [warning.code for warning in scope().warnings] == [codes.LOSS_BROADCAST] * is_suspect
