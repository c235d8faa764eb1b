"""The Laplace distribution: p(x) = exp(-|x - loc| / scale) / (2 scale)."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.gamma import GammaLaw
from symdecide.families.scalar import CentredLaw, ScalarFamily, positive
from symdecide.formula.branches import if_less
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, Formula, X, call, ln


@dataclass(frozen=True)
class LaplaceLaw(CentredLaw):
    title = "Laplace"

    def pdf_inside(self, x: Formula) -> Formula:
        return 1 / (2 * self.width) * call("exp", -(call("abs", x - self.centre) / self.width))

    def _halves(self, t: Formula) -> tuple[Formula, Formula]:
        """The smaller tail, to the left of the centre and to its right."""
        gaps = tidy(t - self.centre), tidy(self.centre - t)
        left, right = (HALF * call("exp", gap / self.width) for gap in gaps)
        return left, right

    def sf_inside(self, t: Formula) -> Formula:
        left, right = self._halves(t)
        return if_less(t, self.centre, 1 - left, right)

    def cdf_inside(self, t: Formula) -> Formula:
        left, right = self._halves(t)
        return if_less(t, self.centre, left, 1 - right)

    def isf(self, probability: Formula) -> Formula:
        distance = if_less(probability, HALF, -ln(2 * probability), ln(2 * (1 - probability)))
        return tidy(self.centre + self.width * distance)

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        is_distance = summand == tidy(call("abs", X - self.centre))
        return GammaLaw(count, tidy(1 / self.width)) if is_distance else None


class Laplace(ScalarFamily):
    """The Laplace, or double exponential, distribution.

    Args:
        loc: the mean.
        scale: the mean distance from it. The variance is 2 scale².

    Example:
        >>> sd.solve(sd.Problem(sd.Laplace(0, 1), sd.Laplace(2, 1))).p_error
        exp(-1)/2
    """

    spellings = ("Laplace",)

    def __init__(self, loc: Any = None, scale: Any = None) -> None:
        centre, width = self._read(loc, scale)
        self._law = LaplaceLaw(centre, width)
        self._requirements = (positive(width, "a scale"),)
