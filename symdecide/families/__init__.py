"""The distributions, one short file each."""

from symdecide.families.base import Family
from symdecide.families.bernoulli import Bernoulli
from symdecide.families.binomial import Binomial
from symdecide.families.cauchy import Cauchy
from symdecide.families.density import Density
from symdecide.families.exponential import Exponential
from symdecide.families.gamma import Gamma
from symdecide.families.geometric import Geometric
from symdecide.families.independent import Independent
from symdecide.families.laplace import Laplace
from symdecide.families.mixture import Mixture
from symdecide.families.normal import Normal
from symdecide.families.poisson import Poisson
from symdecide.families.rayleigh import Rayleigh
from symdecide.families.table import Table
from symdecide.families.triangular import Triangular
from symdecide.families.uniform import Uniform

FAMILIES: tuple[type[Family], ...] = (
    Normal,
    Exponential,
    Gamma,
    Laplace,
    Cauchy,
    Rayleigh,
    Uniform,
    Triangular,
    Density,
    Bernoulli,
    Binomial,
    Poisson,
    Geometric,
    Table,
    Mixture,
    Independent,
)
__all__ = [
    "Bernoulli",
    "Binomial",
    "Cauchy",
    "Density",
    "Exponential",
    "Gamma",
    "Geometric",
    "Independent",
    "Laplace",
    "Mixture",
    "Normal",
    "Poisson",
    "Rayleigh",
    "Table",
    "Triangular",
    "Uniform",
]
