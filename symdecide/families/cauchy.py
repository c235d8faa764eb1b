"""The Cauchy distribution: p(x) = scale / (pi (scale² + (x - loc)²))."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.scalar import CentredLaw, ScalarFamily, positive
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, PI, Formula, X, call


@dataclass(frozen=True)
class CauchyLaw(CentredLaw):
    title = "Cauchy"

    def pdf_inside(self, x: Formula) -> Formula:
        return self.width / (PI * (self.width**2 + (x - self.centre) ** 2))

    def sf_inside(self, t: Formula) -> Formula:
        return HALF - call("atan", (t - self.centre) / self.width) / PI

    def cdf_inside(self, t: Formula) -> Formula:
        return HALF + call("atan", (t - self.centre) / self.width) / PI

    def isf(self, probability: Formula) -> Formula:
        return tidy(self.centre + self.width * call("tan", PI * (HALF - probability)))

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        summed = CauchyLaw(tidy(count * self.centre), tidy(count * self.width))
        return summed if summand == X else None


class Cauchy(ScalarFamily):
    """The Cauchy distribution, whose tails are so heavy that it has no mean.

    Args:
        loc: the median.
        scale: half the distance between the quartiles.

    Example:
        >>> sd.solve(sd.Problem(sd.Cauchy(0, 1), sd.Cauchy(2, 1))).p_error
        1/4
    """

    spellings = ("Cauchy",)

    def __init__(self, loc: Any = None, scale: Any = None) -> None:
        centre, width = self._read(loc, scale)
        self._law = CauchyLaw(centre, width)
        self._requirements = (positive(width, "a scale"),)
