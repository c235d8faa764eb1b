"""The Rayleigh distribution: p(x) = x exp(-x² / (2 sigma²)) / sigma², x ≥ 0."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.gamma import GammaLaw
from symdecide.families.scalar import ScalarFamily, ScalarLaw, positive
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ZERO, Formula, X, call, ln, sqrt


@dataclass(frozen=True)
class RayleighLaw(ScalarLaw):
    sigma: Formula
    title = "Rayleigh"
    support = ZERO, INFINITY

    @property
    def scale(self) -> Formula:
        return self.sigma

    def pdf_inside(self, x: Formula) -> Formula:
        return x / self.sigma**2 * self.sf_inside(x)

    def sf_inside(self, t: Formula) -> Formula:
        return call("exp", -(t**2 / (2 * self.sigma**2)))

    def isf(self, probability: Formula) -> Formula:
        return tidy(self.sigma * sqrt(-(2 * ln(probability))))

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        return GammaLaw(count, tidy(1 / (2 * self.sigma**2))) if summand == X**2 else None


class Rayleigh(ScalarFamily):
    """The envelope of Gaussian noise.

    Args:
        sigma: the standard deviation of each of the noise's two components.

    Example:
        >>> sd.solve(sd.Problem(sd.Rayleigh(1), sd.Rayleigh(2), alpha="1/16")).p_d
        1/2
    """

    spellings = ("Rayleigh",)

    def __init__(self, sigma: Any = None) -> None:
        (width,) = self._read(sigma)
        self._law = RayleighLaw(width)
        self._requirements = (positive(width, "a scale"),)
