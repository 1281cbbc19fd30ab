"""The executor notices each kind of fault in a rule."""

import os
import signal

import pytest

from shapecheck.executor import catalog, references
from shapecheck.executor.calls import Operand, call
from shapecheck.executor.cli import main
from shapecheck.executor.isolation import verify_all
from shapecheck.executor.trials import Settings, verify
from shapecheck.findings import codes
from shapecheck.rules import products
from shapecheck.rules.indexing import scatter
from shapecheck.rules.registry import Form, Rule, all_rules
from shapecheck.rules.require import refuse
from shapecheck.rules.views import ordering, reshaping
from shapecheck.tensors.dtypes import FLOAT32
from shapecheck.tensors.facts import learn_equal
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import UndecidedError


def mm_with_swapped_sizes(input: Tensor, mat2: Tensor) -> Tensor:
    return input.new(products.mm(input, mat2).shape[::-1])


def mm_always_float32(input: Tensor, mat2: Tensor) -> Tensor:
    return products.mm(input, mat2).new(dtype=FLOAT32)


def mm_that_compares_symbols_by_name(input: Tensor, mat2: Tensor) -> Tensor:
    if input.ndim == mat2.ndim == 2 and input.shape[1] != mat2.shape[0]:
        refuse(codes.INNER_SIZE, "the sizes differ")
    return products.mm(input, mat2)


def mm_that_learns_too_much(input: Tensor, mat2: Tensor) -> Tensor:
    result = products.mm(input, mat2)
    learn_equal(*result.shape)
    return result


def mm_that_gives_up(input: Tensor, mat2: Tensor) -> Tensor:
    products.mm(input, mat2)
    raise UndecidedError


def matmul_that_guesses_a_rank(input: Tensor, other: Tensor) -> Tensor:
    other.has_rank(2)
    return products.matmul(input, other)


def view_that_needs_contiguity(input: Tensor, *size: object) -> Tensor:
    if input.contiguous is False:
        refuse(codes.VIEW_STRIDES, "not contiguous")
    return reshaping.view(input, *size)


def view_that_ignores_strides(input: Tensor, *size: object) -> Tensor:
    return reshaping.reshape(input, *size)


def permute_that_copies(input: Tensor, *dims: object) -> Tensor:
    return ordering.permute(input, *dims).new()


def gather_with_the_input_s_shape(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return scatter.gather(input, dim, index).new(input.dims)


def scatter_add_with_equal_shapes(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    if index.shape != src.shape:
        refuse(codes.INDEX_SIZE, "the shapes differ")
    return scatter.scatter_add(input, dim, index, src)


@pytest.fixture
def install(monkeypatch):
    return lambda name, check: monkeypatch.setitem(
        all_rules(), name, [Rule(name, check, Form.CALL, None)]
    )


@pytest.mark.parametrize(
    ("name", "check", "complaint"),
    [
        ("torch.mm", mm_with_swapped_sizes, "wrong claim"),
        ("torch.mm", mm_always_float32, "wrong claim"),
        ("torch.mm", mm_that_compares_symbols_by_name, "false refusal"),
        ("torch.mm", mm_that_learns_too_much, "wrong claim"),
        ("torch.mm", mm_that_gives_up, "none of the"),
        ("torch.matmul", matmul_that_guesses_a_rank, "wrong claim"),
        ("Tensor.view", view_that_needs_contiguity, "false refusal"),
        ("Tensor.view", view_that_ignores_strides, "missed refusal"),
        ("Tensor.permute", permute_that_copies, "wrong claim"),
        ("torch.gather", gather_with_the_input_s_shape, "wrong claim"),
        ("torch.scatter_add", scatter_add_with_equal_shapes, "false refusal"),
    ],
)
def test_a_broken_rule_is_caught(install, name, check, complaint):
    install(name, check)
    problems = verify(name, Settings(samples=40)).problems
    assert any(problem.startswith(complaint) for problem in problems)


@pytest.mark.parametrize("name", ["matmul", "permute", "reshape", "scatter_add"])
def test_values_are_compared(monkeypatch, name):
    reference = references._REFERENCES[name]

    def off_by_one(*args):
        expected = reference(*args)
        return None if expected is None else expected + 1

    monkeypatch.setitem(references._REFERENCES, name, off_by_one)
    assert "wrong values" in verify(f"torch.{name}", Settings(samples=20)).reports


def test_a_disagreement_is_shrunk_to_a_script_that_runs(install, capsys):
    install("Tensor.permute", permute_that_copies)
    _, script = verify("Tensor.permute", Settings(samples=20)).reports["wrong claim"].split("\n\n")
    *imports, expression = script.splitlines()
    names = {}
    exec("\n".join(imports), names)
    result = eval(expression, names)
    assert not result.is_contiguous()
    assert max(result.shape) == 2


def test_exit_status(install, capsys):
    assert main(["torch.mm", "--samples", "5"]) == 0
    assert capsys.readouterr().out.split()[8:10] == ["torch.mm", "5"]
    install("torch.mm", mm_with_swapped_sizes)
    assert main(["torch.mm", "--samples", "10"]) == 1
    assert "FAILED torch.mm" in capsys.readouterr().out


@pytest.mark.parametrize("words", [["no_such_op"], ["--samples", "0"], ["--device", "abacus"]])
def test_wrong_usage(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)


def test_a_crash_costs_one_sample(monkeypatch):
    def sometimes_fatal(draw):
        if draw.chance(0.3):
            os.kill(os.getpid(), signal.SIGKILL)
        return call(Operand((2, 3)), Operand((3, 4)))

    catalog.all_names()
    monkeypatch.setitem(catalog._OPERATORS, "torch.mm", [sometimes_fatal])
    (tally,) = verify_all(["torch.mm"], Settings(samples=10))
    assert tally.crashes > 0
    assert tally.crashes + tally.samples == 10
    assert not tally.problems
