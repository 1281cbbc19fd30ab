"""Layers in modules that nobody calls, built from unknown arguments, replaced and subclassed."""

import textwrap

import pytest

from shapecheck import check_source

TEMPLATE = """\
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

class Net(nn.Module):
    def __init__(self, dim, heads, kernel, stride, flag):
        super().__init__()
        self.layer = {layer}
        self.head = nn.Linear({features}, 2, bias=flag)

    def forward(self, x, extra):
        return self.head({use})
"""

POOLED = "self.layer(x).mean((2, 3))"
PACKED = "pad_packed_sequence(self.layer(pack_padded_sequence(x.view(4, 2, -1), extra))[0])[0]"


def codes_in(source):
    return [finding.code for finding in check_source(textwrap.dedent(source))]


@pytest.mark.parametrize(
    ("layer", "use", "features"),
    [
        ("nn.Linear(heads, dim, bias=flag)", "self.layer(x)", "dim"),
        ("nn.LayerNorm(dim, elementwise_affine=flag)", "self.layer(x)", "dim"),
        ("nn.Embedding(heads, dim)", "self.layer(x)", "dim"),
        ("nn.LazyLinear(dim)", "self.layer(x)", "dim"),
        ("nn.Conv2d(3, dim, kernel, stride, kernel // 2, bias=flag)", POOLED, "dim"),
        ("nn.Conv2d(dim, dim, kernel, padding='same', groups=heads)", POOLED, "dim"),
        ("nn.ConvTranspose2d(3, dim, kernel, stride)", POOLED, "dim"),
        ("nn.BatchNorm2d(dim, affine=flag)", POOLED, "dim"),
        (
            "nn.Sequential(nn.Conv2d(3, dim, 1), nn.MaxPool2d(kernel), nn.Dropout2d())",
            POOLED,
            "dim",
        ),
        ("nn.LSTM(3, dim, heads, bidirectional=True)", "self.layer(x)[0][:, -1]", "2 * dim"),
        ("nn.GRU(3, dim, batch_first=flag)", "self.layer(x)[1]", "dim"),
        ("nn.GRU(3, dim, bidirectional=True)", PACKED, "2 * dim"),
        ("nn.LSTMCell(3, dim)", "self.layer(x, extra)[0]", "dim"),
        ("nn.MultiheadAttention(dim, heads, batch_first=flag)", "self.layer(x, x, x)[0]", "dim"),
        ("nn.TransformerEncoderLayer(dim, heads, norm_first=flag)", "self.layer(x, extra)", "dim"),
    ],
)
def test_the_width_of_a_layer_reaches_the_next_one(layer, use, features):
    assert codes_in(TEMPLATE.format(layer=layer, use=use, features=features)) == []
    assert codes_in(TEMPLATE.format(layer=layer, use=use, features=f"3 * {features}")) == ["SHP101"]


def test_a_residual_around_a_convolution_may_have_a_kernel_of_one():
    source = TEMPLATE.format(
        layer="nn.Conv2d(dim, dim, kernel)", use="(self.layer(x) + x).mean((2, 3))", features="dim"
    )
    assert codes_in(source) == []


@pytest.mark.parametrize(("features", "expected"), [(5, []), (3, ["SHP101"])])
def test_a_layer_reads_the_weight_that_it_has_now(features, expected):
    source = f"""
        import torch
        layer = torch.nn.Linear(3, 4)
        layer.weight = torch.nn.Parameter(torch.zeros(4, 5))
        layer.reset_parameters()
        layer(torch.zeros(2, {features}))
    """
    assert codes_in(source) == expected


@pytest.mark.parametrize(("second", "expected"), [(6, []), (7, ["SHP101"])])
def test_a_lazy_layer_keeps_the_size_of_its_first_input(second, expected):
    source = f"""
        import torch
        layer = torch.nn.LazyLinear(4)
        layer(torch.zeros(2, 6))
        layer(torch.zeros(2, {second}))
    """
    assert codes_in(source) == expected


@pytest.mark.parametrize(("method", "expected"), [("_check_input_dim", []), ("other", ["SHP502"])])
def test_a_subclass_may_lift_the_rank_check_of_batch_norm(method, expected):
    source = f"""
        import torch
        class AnyRank(torch.nn.BatchNorm2d):
            def {method}(self, input):
                pass
        AnyRank(3)(torch.zeros(2, 3, 5))
    """
    assert codes_in(source) == expected
