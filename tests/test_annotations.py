"""jaxtyping annotations, with jaxtyping itself as the authority."""

import random

import jaxtyping
import pytest
import torch

from shapecheck import check_source
from shapecheck.rules.annotations import nested, parse_annotation
from shapecheck.rules.annotations.dtype_classes import DTYPE_CLASSES
from shapecheck.rules.require import ViolationError
from shapecheck.tensors import dtypes
from shapecheck.tensors.facts import equal, learn_equal
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead

PIECES = [*"#*_?=,()+-/{} ", " ", " ", "...", "a", "b", "é", "2", "03", "min(", "//", "if"]
SINGLE_AXES = ["a", "b", "a", "b", "#a", "#b", "_", "_a", "2", "#2", "rows=3", "n=a"]
FORMULAS = ["a+1", "2*b", "a*b", "a//2", "#a-1", "min(a,b)", "max(a,2)", "a**2", "a%2+1", "-a+4"]
RUNS = ["...", "*s", "*s", "*#s", "#*s", "*_"]

# Nothing here raises unless a run-time type checker is installed.
CONTRADICTED = """
import torch
from jaxtyping import Float, Int
from torch import Tensor


def project(x: Float[Tensor, "batch d"], w: Float[Tensor, "d out"]) -> Float[Tensor, "batch out"]:
    return torch.zeros(x.shape[0], w.shape[1])


def lookup(ids: Int[Tensor, "n"]):
    return ids


def dropped_axis(x: Float[Tensor, "n d"]) -> Float[Tensor, "n d"]:
    return x.sum(-1)  # error: SHP703


def twice_as_wide(x: Float[Tensor, "n d"]) -> Float[Tensor, "n d"]:
    return torch.cat([x, x], dim=1)  # error: SHP703


def transposed(x: Float[Tensor, "m n"]) -> Float[Tensor, "m n"]:
    return x.T  # warning: SHP703


def wrong_local(x: Float[Tensor, "n 4"]):
    y: Float[Tensor, "n 3"] = x * 2  # error: SHP703
    return y


def wrong_size():
    return project(torch.rand(2, 5), torch.rand(6, 3))  # error: SHP703


def wrong_dtype():
    return lookup(torch.rand(3))  # error: SHP703
"""


@pytest.fixture(autouse=True)
def surroundings():
    with using(Scope()) as fresh:
        yield fresh


def annotation(text, dtype_class="Float"):
    return parse_annotation(dtype_class, text, False)


def floats(*dims):
    return Tensor(dims, dtypes.FLOAT32)


def passes(checks, names=None):
    names = {} if names is None else names
    try:
        for expected, tensor in checks:
            expected.check(tensor, names)
    except ViolationError:
        return False
    return True


def builds(dtype_class, array_type, text):
    try:
        getattr(jaxtyping, dtype_class)[array_type, text]
    except ValueError:
        return False
    return True


def draw_signature(rng):
    """Annotations and shapes for one call. The first binds the names that formulas use."""
    signature = [("a b", [rng.randint(1, 3), rng.randint(1, 3)])]
    for _ in range(rng.randint(1, 3)):
        words = rng.choices(SINGLE_AXES * 2 + FORMULAS, k=rng.choice([0, 0, 1, 1, 2]))
        rank = len(words) + (rng.random() < 0.05)
        if rng.random() < 0.7:
            words.insert(rng.randint(0, len(words)), rng.choice(RUNS))
            rank = max(0, rank + rng.choice([-1, 0, 1, 1, 1, 1, 2]))
        signature.append((" ".join(words), rng.choices([1, 2, 2, 3], k=rank)))
    return signature


def jaxtyping_passes(signature):
    with jaxtyping.jaxtyped("context"):
        return all(
            isinstance(torch.empty(shape), jaxtyping.Float[torch.Tensor, text])
            for text, shape in signature
        )


def test_refuses_the_strings_that_jaxtyping_refuses():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 6)))
        parsed = annotation(text)
        assert (parsed is not None) == builds("Float", torch.Tensor, text), text
        if parsed is not None:
            assert passes([(parsed, parsed.instantiate({"a": 4, "b": 6}))], {"a": 4, "b": 6}), text


def test_concrete_shapes_get_jaxtypings_verdict():
    rng = random.Random(1)
    verdicts = []
    for _ in range(2000):
        signature = draw_signature(rng)
        verdicts.append(jaxtyping_passes(signature))
        checks = [(annotation(text), floats(*shape)) for text, shape in signature]
        assert passes(checks) == verdicts[-1], signature
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8


def test_hidden_sizes_and_ranks_raise_no_false_alarm():
    rng = random.Random(2)

    def hidden(shape):
        dims = [opaque() if rng.random() < 0.4 else size for size in shape]
        return [Lead(), *dims[rng.randint(0, len(dims)) :]] if rng.random() < 0.4 else dims

    for signature in filter(jaxtyping_passes, (draw_signature(rng) for _ in range(2000))):
        with using(Scope()):
            checks = [(annotation(text), floats(*hidden(shape))) for text, shape in signature]
            assert passes(checks), signature


def test_knows_every_dtype_class():
    exported = {
        name
        for name, value in vars(jaxtyping).items()
        if isinstance(value, type) and jaxtyping.AbstractDtype in value.__mro__[1:]
    }
    assert exported <= DTYPE_CLASSES.keys()
    assert annotation("a", "Optional") is None


@pytest.mark.parametrize("name", sorted({str(d) for d in dtypes.BY_NAME.values()} - {"complex32"}))
def test_dtypes_get_jaxtypings_verdict_unless_autocast_could_change_it(name):
    dtype = dtypes.BY_NAME[name]
    possible = dtypes.AUTOCAST if dtype in dtypes.AUTOCAST else [dtype]
    reals = [torch.empty((), dtype=getattr(torch, option.name)) for option in possible]
    for dtype_class in filter(lambda known: hasattr(jaxtyping, known), DTYPE_CLASSES):
        real_class = getattr(jaxtyping, dtype_class)[torch.Tensor, ""]
        expected = any(isinstance(real, real_class) for real in reals)
        assert passes([(annotation("", dtype_class), Tensor((), dtype))]) == expected, dtype_class


def test_nesting_follows_jaxtyping():
    classes, texts = ["Shaped", "Float", "Int", "Real", "Float32"], ["a", "... b", ""]
    choices = [(dtype_class, text) for dtype_class in classes for text in texts]
    for inner_class, inner_text in choices:
        real_inner = getattr(jaxtyping, inner_class)[torch.Tensor, inner_text]
        for outer_class, text in choices:
            both = nested(annotation(text, outer_class), annotation(inner_text, inner_class))
            assert (both is not None) == builds(outer_class, real_inner, text)
    batch = nested(annotation("batch", "Shaped"), annotation("3 h w", "UInt8")).instantiate({})
    assert (show_dims(batch.dims), batch.dtype) == ("(batch, 3, h, w)", dtypes.UINT8)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("n 2*n n+1 rows=3", "(n, 2*n, n + 1, 3)"),
        ("*batch d", "(..., d)"),
        ("batch ... d", "(..., d)"),
        ("#n _ ?leaf {self.size} unbound*2 -1", "(?, ?, ?, ?, ?, ?)"),
        ("9**9**9**9 1//0 " + "(" * 90 + "x" + ")" * 90 + " " + "9" * 5000, "(?, ?, ?, ?)"),
    ],
    ids=["arithmetic", "run", "inner run", "unknown", "extreme"],
)
def test_instantiates(text, shown):
    assert show_dims(annotation(text).instantiate({}).dims) == shown


def test_arguments_share_names_and_runs():
    names = {}
    queries = annotation("*batch n d").instantiate(names)
    keys = annotation("*batch m d").instantiate(names)
    assert queries.dims[::2] == keys.dims[::2]
    assert passes([(annotation("*batch n d"), queries)], names)
    assert not passes([(annotation("*batch n"), queries)], names)
    assert not passes([(annotation("*batch n 2*d"), queries)], names)


def test_a_passing_check_teaches_rank_and_sizes():
    tensor = floats(Lead())
    annotation("*batch n 4").check(floats(5, 6, 7, 4), names := {})
    annotation("*batch n").check(tensor, names)
    assert show_dims(tensor.dims) == "(5, 6, 7)"


def test_a_failing_check_binds_nothing():
    assert not passes([(annotation("a 3"), floats(2, 4))], names := {})
    assert names == {}


@pytest.mark.parametrize(
    ("returned", "declared", "known_equal", "warnings"),
    [
        ("n m", True, False, 1),
        ("n m", False, False, 0),
        ("n m", True, True, 0),
        ("m n", True, False, 0),
        ("n n", True, False, 0),
        ("k m", True, False, 0),
    ],
)
def test_only_swapped_axes_warn(surroundings, returned, declared, known_equal, warnings):
    annotation("m n k").instantiate(names := {})
    if known_equal:
        learn_equal(names["m"], names["n"])
    tensor = floats(*(names[name] for name in returned.split()))
    annotation("m n").check(tensor, names, declared=declared)
    assert len(surroundings.warnings) == warnings
    assert equal(tensor.shape[0], names["m"])


def test_calls_returns_and_assignments_are_checked_without_a_decorator():
    lines = enumerate(CONTRADICTED.splitlines(), 1)
    expected = [(number, line.partition("# ")[2]) for number, line in lines if "# " in line]
    found = [(f.line, f"{f.severity}: {f.code}") for f in check_source(CONTRADICTED)]
    assert found == expected
