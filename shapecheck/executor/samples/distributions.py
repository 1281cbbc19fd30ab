"""`torch.distributions`."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import WIDE_FLOATS, Draw

# The parameters of each distribution over numbers, where `p` and `q` lie between 0 and 1.
UNIVARIATE = {
    **dict.fromkeys(("Normal", "Cauchy", "Gumbel", "Laplace", "LogNormal"), "p, q"),
    **dict.fromkeys(("Beta", "Gamma"), "p, q"),
    **dict.fromkeys(("Bernoulli", "Geometric", "Exponential", "HalfNormal", "Poisson"), "p"),
    "Uniform": "-p, q + 1",
    "StudentT": "3.0, p, q",
}
OVER_LAST_AXIS = (
    "Categorical",
    "OneHotCategorical",
    "OneHotCategoricalStraightThrough",
    "Dirichlet",
)
USES = (
    "d.sample(s), d.sample()",
    "d.log_prob(d.sample(s))",
    "d.log_prob(d.sample(s)), d.batch_shape, d.event_shape",
    "d.entropy(), d.rsample(s)",
    "d.mean, d.variance, d.stddev, d.mode",
    "D.kl_divergence(d, d)",
)


def _named(*names: str) -> str:
    return " ".join(f"torch.distributions.{name}" for name in names)


def _used(draw: Draw, making: str, *uses: str, **variables: Any) -> Call:
    source = f"import torch.distributions as D\nd = {making}\nout = {draw.one_of(*USES, *uses)}"
    return program(source, s=draw.shape(0, 2), **variables)


@programs(_named(*UNIVARIATE))
def univariate(draw: Draw) -> Call:
    shape, dtype = draw.shape(0, 3), draw.dtype(WIDE_FLOATS)
    p, q, x = (draw.probability(draw.broadcastable(shape), dtype) for _ in range(3))
    making = f"D.{draw.op}({UNIVARIATE[draw.op]}, validate_args=False)"
    return _used(draw, making, "d.log_prob(x)", "d.cdf(x)", p=p, q=draw.one_of(q, q, 0.5), x=x)


@programs(_named(*OVER_LAST_AXIS))
def over_last_axis(draw: Draw) -> Call:
    weights = draw.probability(draw.shape(1, 3), WIDE_FLOATS)
    keyword = "" if draw.op == "Dirichlet" else draw.one_of("", "logits=")
    return _used(draw, f"D.{draw.op}({keyword}p)", p=weights)


@programs(_named("Categorical"))
def chosen_classes(draw: Draw) -> Call:
    batch = draw.shape(0, 2)
    weights, chosen = draw.probability((*batch, 3)), draw.index(draw.broadcastable(batch), 2)
    return _used(draw, "D.Categorical(p)", *["d.log_prob(x), d.probs"] * 6, p=weights, x=chosen)


@programs(_named("MultivariateNormal"))
def multivariate_normal(draw: Draw) -> Call:
    batch, width = draw.shape(0, 2), draw.size()
    loc, x = (draw.tensor((*draw.broadcastable(batch), width)) for _ in range(2))
    matrix = draw.spd((*draw.broadcastable(batch), width, width))
    keyword = draw.one_of("", "precision_matrix=")
    making = f"D.MultivariateNormal(loc, {keyword}m)"
    return _used(draw, making, "d.log_prob(x)", loc=loc, m=matrix, x=x)


@programs(_named("Independent"))
def independent(draw: Draw) -> Call:
    weights = draw.probability(draw.shape(2, 4))
    base = draw.one_of("Normal(p, 1.0)", "Bernoulli(p)", "OneHotCategorical(p)")
    return _used(draw, f"D.Independent(D.{base}, {draw.integer(0, 2)})", p=weights)


@programs(_named("kl_divergence"))
def kl_divergence(draw: Draw) -> Call:
    batch, width = draw.shape(0, 2), draw.size()
    p, q = (draw.probability((*draw.broadcastable(batch), width)) for _ in range(2))
    first, second = draw.one_of(
        ("Normal(p, 1.0)", "Normal(0.0, q)"),
        ("Normal(p, 1.0)", "Laplace(q, q)"),
        ("Categorical(p)", "Categorical(logits=q)"),
        ("Dirichlet(p)", "Dirichlet(q)"),
    )
    source = f"import torch.distributions as D\nout = D.kl_divergence(D.{first}, D.{second})"
    return program(source, p=p, q=q)
