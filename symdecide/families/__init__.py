"""The distributions, one short file each. Importing a `Family` here registers its spellings."""

from symdecide.families.bernoulli import Bernoulli as Bernoulli
from symdecide.families.binomial import Binomial as Binomial
from symdecide.families.cauchy import Cauchy as Cauchy
from symdecide.families.chi_square import ChiSquare as ChiSquare
from symdecide.families.density import Density as Density
from symdecide.families.exponential import Exponential as Exponential
from symdecide.families.gamma import Gamma as Gamma
from symdecide.families.geometric import Geometric as Geometric
from symdecide.families.independent import Independent as Independent
from symdecide.families.laplace import Laplace as Laplace
from symdecide.families.mixture import Mixture as Mixture
from symdecide.families.normal import Normal as Normal
from symdecide.families.poisson import Poisson as Poisson
from symdecide.families.rayleigh import Rayleigh as Rayleigh
from symdecide.families.rice import Rice as Rice
from symdecide.families.table import Table as Table
from symdecide.families.triangular import Triangular as Triangular
from symdecide.families.uniform import Uniform as Uniform
