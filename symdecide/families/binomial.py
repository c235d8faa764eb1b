"""The binomial distribution: P(x) = choose(n, x) p^x (1 - p)^(n - x), x = 0, ..., n."""

from dataclasses import dataclass
from typing import Any

from symdecide.errors import InputError
from symdecide.families.base import Law, Requirement
from symdecide.families.scalar import Count, ScalarFamily, proper_probability, raised
from symdecide.families.table import TableLaw
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, Symbol, X, call, sqrt
from symdecide.reasoning.assumptions import Assumptions

MOST_TRIALS = 10**7


@dataclass(frozen=True)
class BinomialLaw(Count):
    n: Formula
    p: Formula
    title = "Binomial"

    @property
    def support(self) -> tuple[Formula, Formula]:
        return ZERO, self.n

    @property
    def location(self) -> Formula:
        return tidy(self.n * self.p)

    @property
    def scale(self) -> Formula:
        return tidy(sqrt(self.n * self.p * (1 - self.p)))

    def written(self) -> Formula:
        return Applied(Symbol("Bernoulli"), (self.p,)) if self.n == ONE else super().written()

    def pdf_inside(self, x: Formula) -> Formula:
        ways = ONE if self.n == ONE else call("choose", self.n, x)
        return ways * raised(self.p, x) * raised(1 - self.p, self.n - x)

    def sf_inside(self, t: Formula) -> Formula:
        return self.p if (self.n, t) == (ONE, ZERO) else call("Qbinom", t, self.n, self.p)

    def cdf_inside(self, t: Formula) -> Formula:
        return 1 - self.p if (self.n, t) == (ONE, ZERO) else call("Fbinom", t, self.n, self.p)

    def generating(self, z: Formula) -> Formula:
        return raised(1 - self.p + self.p * z, self.n)

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        return BinomialLaw(tidy(count * self.n), self.p) if summand == X else None


def trials(n: Formula, p: Formula) -> tuple[Law, tuple[Requirement, ...]]:
    """The law of the successes in n trials, and what it requires. It is certain if p is 0 or 1."""
    if n.is_number and p.value in (0, 1):
        return TableLaw((tidy(n * p),), (ONE,)), ()
    enough = Requirement(compare(n, ">=", ONE), "there is at least one trial")
    return BinomialLaw(n, p), (enough, proper_probability(p))


class Binomial(ScalarFamily):
    """The number of successes in independent trials.

    Args:
        n: the number of trials.
        p: the probability of a success in each.

    Example:
        >>> sd.solve(sd.Problem(sd.Binomial(3, 0.25), sd.Binomial(3, 0.75))).p_error
        5/32
    """

    spellings = ("Binomial", "Bin")

    def __init__(self, n: Any = None, p: Any = None) -> None:
        self._law, self._requirements = trials(*self._read(n, p))

    def _check(self, facts: Assumptions) -> None:
        n = facts.resolved(self._positional[0].value)
        if not n.free_symbols and not (n.is_Integer and 1 <= n <= MOST_TRIALS):
            raise InputError(f"{self}: n must be a whole number from 1 to {MOST_TRIALS:,}")
