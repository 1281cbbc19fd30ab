"""Symbolic sizes, their bounds and what is learned of them, against plain integers."""

import itertools
import operator
import random

import pytest

from shapecheck.tensors import facts
from shapecheck.tensors.bounds import Allowance, lower_bound
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.sizes import Source, exact_quotient, substitute, symbol, symbols_in

OPERATORS = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
VALUES = [1, 2, 3, 4, 7, 12]


class World:
    """Three symbols, and many assignments of values to them."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.sizes = [symbol(name, Source.AXIS) for name in "abc"]
        self.points = self.rng.sample(list(itertools.product(VALUES, repeat=3)), 24)

    def draw(self, depth=3):
        """A size, and its value at each point. No divisor is zero at any of them."""
        if depth == 0 or self.rng.random() < 0.2:
            if self.rng.random() < 0.4:
                number = self.rng.randint(1, 4)
                return number, [number] * len(self.points)
            index = self.rng.randrange(3)
            return self.sizes[index], [point[index] for point in self.points]
        (left, lefts), (right, rights) = self.draw(depth - 1), self.draw(depth - 1)
        apply = self.rng.choice(OPERATORS[:3] if 0 in rights else OPERATORS)
        result = apply(left, right)
        if not self.has_values(result):
            return self.draw(depth)
        return result, list(map(apply, lefts, rights))

    def has_values(self, size):
        return symbols_in(size) <= {each.symbol for each in self.sizes}

    def values(self, size):
        names = [each.symbol for each in self.sizes]
        return [substitute(size, dict(zip(names, p, strict=True)).get) for p in self.points]


@pytest.fixture
def worlds():
    def generate():
        for seed in range(400):
            with using(Scope()):
                yield World(seed)

    return generate()


def test_arithmetic_gives_the_values_of_integers(worlds):
    for world in worlds:
        size, values = world.draw()
        assert world.values(size) == values, size


def test_an_exact_quotient_undoes_a_product(worlds):
    for world in worlds:
        (left, _), (right, _) = world.draw(2), world.draw(1)
        if right != 0 and world.has_values(left * right):
            assert exact_quotient(left * right, right) == left


def test_a_lower_bound_holds(worlds):
    bounded = 0
    for world in worlds:
        size, values = world.draw()
        if (bound := lower_bound(size)) is not None:
            bounded += 1
            assert min(values) >= bound, size
    assert bounded > 100


@pytest.mark.parametrize(
    ("question", "truth"),
    [
        (facts.equal, operator.eq),
        (facts.at_most, operator.le),
        (facts.divisible, lambda size, divisor: size % divisor == 0),
    ],
    ids=["equal", "at_most", "divisible"],
)
def test_a_definite_answer_holds_everywhere(worlds, question, truth):
    answered = 0
    for world in worlds:
        (left, lefts), (right, rights) = world.draw(2), world.draw(2)
        if 0 not in rights and (answer := question(left, right)) is not None:
            answered += 1
            assert set(map(truth, lefts, rights)) == {answer}, (left, right)
    assert answered > 20


def test_sizes_that_differ_are_never_equal(worlds):
    for world in worlds:
        (left, lefts), (right, rights) = world.draw(2), world.draw(2)
        if facts.differs(left, right, Allowance.NONE):
            assert not any(map(operator.eq, lefts, rights)), (left, right)


def test_what_is_learned_holds_wherever_sizes_that_are_not_zero_agree(worlds):
    learned = 0
    for world in worlds:
        (left, lefts), (right, rights) = world.draw(2), world.draw(2)
        places = [place for place, value in enumerate(lefts) if 0 != value == rights[place]]
        facts.agree(left, right)
        for size in world.sizes:
            if (resolved := facts.resolve(size)) != size and world.has_values(resolved):
                learned += bool(places)
                before, after = world.values(size), world.values(resolved)
                assert all(before[place] == after[place] for place in places), (left, right)
    assert learned > 20


def test_a_learned_multiple_divides_exactly():
    with using(Scope()):
        width, heads = symbol("width", Source.PARAMETER), symbol("heads", Source.PARAMETER)
        assert facts.equal(width // heads * heads, width) is None
        assert facts.divides(heads, width)
        assert facts.equal(width // heads * heads, width) is True
