"""The geometric distribution: P(x) = p (1 - p)^(x - 1), x = 1, 2, ..."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.scalar import Count, ScalarFamily, proper_probability, raised
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, Formula, Symbol, X, call, sqrt

LONGEST_POWER = 100  # a higher one is left as a binomial tail, which is not multiplied out


@dataclass(frozen=True)
class WaitingLaw(Count):
    """The number of trials up to so many successes."""

    successes: Formula
    p: Formula
    title = "NegativeBinomial"

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.successes, INFINITY

    @property
    def location(self) -> Formula:
        return tidy(self.successes / self.p)

    @property
    def scale(self) -> Formula:
        return tidy(sqrt(self.successes * (1 - self.p)) / self.p)

    def written(self) -> Formula:
        return (
            Applied(Symbol("Geometric"), (self.p,)) if self.successes == ONE else super().written()
        )

    def pdf_inside(self, x: Formula) -> Formula:
        r = self.successes
        ways = ONE if r == ONE else call("choose", x - 1, r - 1)
        return ways * raised(self.p, r) * raised(1 - self.p, x - r)

    def _is_plain(self, t: Formula) -> bool:
        return self.successes == ONE and bool(not t.is_number or t.value <= LONGEST_POWER)

    def sf_inside(self, t: Formula) -> Formula:
        """P(x > t): the probability that the first t trials hold too few successes."""
        too_few = call("Fbinom", self.successes - 1, t, self.p)
        return (1 - self.p) ** t if self._is_plain(t) else too_few

    def cdf_inside(self, t: Formula) -> Formula:
        enough = call("Qbinom", self.successes - 1, t, self.p)
        return 1 - self.sf_inside(t) if self._is_plain(t) else enough

    def generating(self, z: Formula) -> Formula:
        return raised(self.p * z / (1 - (1 - self.p) * z), self.successes)

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        return WaitingLaw(tidy(count * self.successes), self.p) if summand == X else None


class Geometric(ScalarFamily):
    """The number of trials up to and including the first success: 1, 2, ...

    Args:
        p: the probability of a success in each trial.

    Example:
        >>> sd.solve(sd.Problem(sd.Geometric(0.5), sd.Geometric(0.25))).p_fa
        1/4
    """

    spellings = ("Geometric",)

    def __init__(self, p: Any = None) -> None:
        (success,) = self._read(p)
        self._law = WaitingLaw(ONE, success)
        self._requirements = (proper_probability(success),)
