"""What joining, splitting and the pattern rules keep of symbolic sizes, and what they say."""

import pytest

from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import FLOAT32
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.sizes import Source, symbol
from shapecheck.tensors.tensor import Tensor, show_dims, tensor_behind
from shapecheck.tensors.unknowns import Lead, Many, Unknown

B, T, N = (symbol(name, Source.AXIS) for name in "BTN")
D, H = (symbol(name, Source.PARAMETER) for name in "DH")


@pytest.fixture(autouse=True)
def fresh_scope():
    with using(Scope()):
        yield


def t(*dims):
    return Tensor([Lead(Source.AXIS) if size is ... else size for size in dims], FLOAT32)


def argument():
    return Unknown("x", from_caller=True)


def run(name, *args, **kwargs):
    return apply_rules(all_rules()[name], args, kwargs).result


def shown(result):
    if isinstance(result, Many):
        return f"*{shown(result.element())}"
    return show_dims(result.dims) if isinstance(result, Tensor) else " ".join(map(shown, result))


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("Tensor.chunk", (t(B, T, 3 * D), 3, -1), "(B, T, D) (B, T, D) (B, T, D)"),
        ("Tensor.chunk", (t(..., 2 * D), 2, -1), "(..., D) (..., D)"),
        ("Tensor.chunk", (t(2 * D + 1), 2), "(D + 1,) (D,)"),
        ("Tensor.chunk", (t(B, N), 4, 1), "(B, (N + 3)//4) *(B, ?)"),
        ("Tensor.chunk", (t(B, H * D), H, 1), "*(B, D)"),
        ("Tensor.split", (t(B, T, 3 * D), D, 2), "(B, T, D) (B, T, D) (B, T, D)"),
        ("Tensor.split", (t(B, D + H), [D, H], -1), "(B, D) (B, H)"),
        ("Tensor.split", (t(B, N), 4, 1), "*(B, ?)"),
        ("Tensor.split", (t(B, N), Unknown(), 1), "*(B, ?)"),
        ("Tensor.split", (t(10**12), 1), "*(1,)"),
        ("Tensor.unbind", (t(B, T, D), 1), "*(B, D)"),
        ("Tensor.unbind", (t(..., D, 2), -1), "(..., D) (..., D)"),
        ("torch.cat", ([t(B, 1, D), t(B, T, D)], 1), "(B, T + 1, D)"),
        ("torch.cat", ([t(..., D), t(..., H)], -1), "(..., D + H)"),
        ("torch.cat", ([t(0), t(B, T, D)], 1), "(B, T, D)"),
        ("torch.cat", ([Unknown(), t(B, T, D)], 1), "(B, T + ?, D)"),
        ("torch.cat", ([Many(lambda: t(B, 1, D))], 1), "(B, ?, D)"),
        ("torch.cat", ([t(B, 3), Many(lambda: t(B, 4))], 0), "(B + ?, 3)"),
        ("torch.cat", ([t(B, 3), t(B, 4)], Unknown()), "(?, ?)"),
        ("torch.stack", ([Many(lambda: t(B, D))], 1), "(B, ?, D)"),
        ("torch.stack", ([t(..., D), Unknown()], -2), "(..., 2, D)"),
        ("torch.einsum", ("...id,...jd->...ij", t(B, T, D), t(B, N, D)), "(B, T, N)"),
        ("torch.einsum", ("...d,dh", t(..., D), t(D, H)), "(..., H)"),
        ("einops.rearrange", (t(..., H, D), "... h d -> ... (h d)"), "(..., D*H)"),
        ("einops.rearrange", ([t(B, D), t(B, D)], "n b d -> b (n d)"), "(B, 2*D)"),
    ],
)
def test_symbolic_result(name, args, expected):
    assert shown(run(name, *args)) == expected


@pytest.mark.parametrize(
    ("name", "args", "words"),
    [
        ("torch.cat", ([t(B, T, D), t(B, T, 2 * D)], 1), "D against 2*D at dim 2"),
        ("torch.cat", ([t(B, T, D), t(B, D)], -1), "number of axes"),
        ("torch.cat", ([t(B, D), t(B)], 1), "number of axes"),
        ("torch.nn.utils.rnn.pad_sequence", ([t(80, 5), t(80, 7)],), "beyond dim 0"),
        ("torch.cat", (t(B, D), t(B, D)), "list of tensors"),
        ("torch.stack", ([t(..., D), t(..., D + 1)],), "D against D + 1 at dim -1"),
        ("Tensor.split", (t(B, 3 * D), [D, D], 1), "add up to 2*D"),
        ("Tensor.repeat", (t(..., B, T, D), 1, 2), "more axes than the repeats"),
        ("torch.einsum", ("bd,dh->bh", t(B, 8), t(4, H)), "`d` is 8 in"),
        ("einops.rearrange", (t(B, T, D), "b h n d -> b n (h d)"), "expects rank 4"),
        ("einops.rearrange", (t(B, T), "b (h d) -> b h d"), "only one length in `(h d)`"),
    ],
)
def test_refusal(name, args, words):
    with pytest.raises(ViolationError) as caught:
        run(name, *args)
    assert words in caught.value.message


def test_cat_learns_no_rank_for_an_operand_that_may_be_empty():
    cache = argument()
    run("torch.cat", [cache, t(B, T, D)], 1)
    assert tensor_behind(cache).rank is None


def test_pieces_of_an_uneven_chunk_join_to_the_whole():
    first, rest = run("Tensor.chunk", t(B, N), 2, -1)
    assert shown(run("torch.cat", [rest.element(), first], -1)) == "(B, N)"


def test_einsum_learns_ranks():
    left, right = argument(), argument()
    assert run("torch.einsum", "bhid,bhjd->bhij", left, right).rank == 4
    assert (tensor_behind(left).rank, tensor_behind(right).rank) == (4, 4)


def test_einops_learns_and_names_the_axes_of_an_argument():
    x = argument()
    heads = run("einops.rearrange", x, "b n (h d) -> b h n d", h=H)
    assert shown(heads) == "(b, H, n, d)"
    assert shown(tensor_behind(x)) == "(b, n, H*d)"


def test_einops_gives_the_strides_of_its_steps():
    heads = run("einops.rearrange", t(B, T, H * D), "b n (h d) -> b h n d", h=H)
    assert heads.stride_options == ((T * H * D, D, H * D, 1),)
    assert run("einops.rearrange", heads, "b h n d -> b n (h d)").contiguous


def test_an_axis_may_be_called_out():
    assert run("einops.rearrange", t(6), "(out n) -> out n", out=2).shape == (2, 3)


def test_unpack_restores_unknown_leading_axes():
    x = t(..., D)
    packed, shapes = run("einops.pack", [x], "* d")
    (restored,) = run("einops.unpack", packed, shapes, "* d")
    assert restored.dims == x.dims
