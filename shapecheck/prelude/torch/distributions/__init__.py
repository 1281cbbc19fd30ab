from .bernoulli import Bernoulli
from .beta import Beta
from .categorical import Categorical
from .composed import (
    ExpTransform,
    MixtureSameFamily,
    RelaxedBernoulli,
    RelaxedOneHotCategorical,
    SigmoidTransform,
    TanhTransform,
    TransformedDistribution,
)
from .dirichlet import Dirichlet
from .distribution import Distribution
from .independent import Independent
from .kl import kl_divergence
from .multivariate_normal import MultivariateNormal
from .normal import Normal
from .one_hot_categorical import OneHotCategorical, OneHotCategoricalStraightThrough
from .uniform import Uniform
from .univariate import (
    Cauchy,
    Exponential,
    Gamma,
    Geometric,
    Gumbel,
    HalfNormal,
    Laplace,
    LogNormal,
    Poisson,
    StudentT,
)

__all__ = [
    "Bernoulli",
    "Beta",
    "Categorical",
    "Cauchy",
    "Dirichlet",
    "Distribution",
    "ExpTransform",
    "Exponential",
    "Gamma",
    "Geometric",
    "Gumbel",
    "HalfNormal",
    "Independent",
    "Laplace",
    "LogNormal",
    "MixtureSameFamily",
    "MultivariateNormal",
    "Normal",
    "OneHotCategorical",
    "OneHotCategoricalStraightThrough",
    "Poisson",
    "RelaxedBernoulli",
    "RelaxedOneHotCategorical",
    "SigmoidTransform",
    "StudentT",
    "TanhTransform",
    "TransformedDistribution",
    "Uniform",
    "kl_divergence",
]
