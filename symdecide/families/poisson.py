"""The Poisson distribution: P(x) = rate^x exp(-rate) / x!, x = 0, 1, ..."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.scalar import Count, ScalarFamily, positive, raised
from symdecide.families.table import TableLaw
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Formula, X, call, sqrt


@dataclass(frozen=True)
class PoissonLaw(Count):
    rate: Formula
    title = "Poisson"
    support = ZERO, INFINITY

    @property
    def location(self) -> Formula:
        return self.rate

    @property
    def scale(self) -> Formula:
        return tidy(sqrt(self.rate))

    def pdf_inside(self, x: Formula) -> Formula:
        return raised(self.rate, x) * call("exp", -self.rate) / call("factorial", x)

    def sf_inside(self, t: Formula) -> Formula:
        return 1 - self.cdf_inside(t) if t == ZERO else call("Qpois", t, self.rate)

    def cdf_inside(self, t: Formula) -> Formula:
        return call("exp", -self.rate) if t == ZERO else call("Fpois", t, self.rate)

    def generating(self, z: Formula) -> Formula:
        return call("exp", self.rate * (z - 1))

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        return PoissonLaw(tidy(count * self.rate)) if summand == X else None


class Poisson(ScalarFamily):
    """The number of events that come independently at a steady rate.

    Args:
        rate: the mean count.

    Example:
        >>> sd.solve(sd.Problem(sd.Poisson(2), sd.Poisson(5))).p_md
        Fpois(3, 5)
    """

    spellings = ("Poisson",)

    def __init__(self, rate: Any = None) -> None:
        (mean,) = self._read(rate)
        self._law = TableLaw((ZERO,), (ONE,)) if mean == ZERO else PoissonLaw(mean)
        self._requirements = () if mean == ZERO else (positive(mean, "a rate"),)
