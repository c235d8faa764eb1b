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
        return (
            CauchyLaw(tidy(count * self.centre), tidy(count * self.width)) if summand == X else None
        )


class Cauchy(ScalarFamily):
    """Cauchy(loc, scale)"""

    spellings = ("Cauchy",)
    usage = "Cauchy(loc, scale)"

    def __init__(self, loc: Any = None, scale: Any = None) -> None:
        centre, width = self._read(loc, scale)
        self._law = CauchyLaw(centre, width)
        self._requirements = (positive(width, "a scale"),)
