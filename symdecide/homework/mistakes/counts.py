"""Mistakes in adding up the probabilities of a count. Each gives the mass of an interval."""

import math
from collections.abc import Callable
from typing import Any

from symdecide.families.binomial import BinomialLaw
from symdecide.families.gamma import GammaLaw
from symdecide.families.geometric import WaitingLaw
from symdecide.families.scalar import Count
from symdecide.homework.mistakes.mistake import RuleChange, require
from symdecide.homework.mistakes.solver import MistakeSolver

MOST_TRIALS = 1000


def successes(solver: MistakeSolver) -> float:
    """The number of successes waited for: a count of trials less the failures among them."""
    laws = [law for law in solver.laws if isinstance(law, WaitingLaw)]
    require(laws and len(laws) == len(solver.laws))
    return solver.instance.rough(laws[0].successes)


def without_successes(side: int) -> RuleChange:
    return lambda solver, rule: rule.map(lambda t: t + side * successes(solver))


def nearest_value(solver: MistakeSolver, truth: int, low: Any, high: Any) -> float:
    """The mistake of taking only the mass of the value next to the threshold."""
    require(solver.instance.is_counted)
    return solver.of_law(truth, "pdf", high if low is None else low + 1)


def without_zero(solver: MistakeSolver, truth: int, low: Any, high: Any) -> float:
    """The lower tail starts at 1, and the upper one is what that leaves."""
    require(solver.instance.is_counted and solver.instance.support[0] == 0)
    lost = solver.of_law(truth, "pdf", 0.0)
    return solver.mass(truth, low, high) + lost * ((high is None) - (low is None))


def in_one_order(solver: MistakeSolver, truth: int, low: Any, high: Any) -> float:
    law = solver.laws[truth]
    require(isinstance(law, BinomialLaw))
    assert isinstance(law, BinomialLaw)
    n, p = int(solver.instance.rough(law.n)), solver.instance.rough(law.p)
    require(n <= MOST_TRIALS)
    first, last = 0 if low is None else int(low) + 1, n if high is None else int(high)
    return sum(p**k * (1 - p) ** (n - k) for k in range(max(first, 0), min(last, n) + 1))


def as_gaussian(correction: float) -> Callable[[MistakeSolver, int, Any, Any], float]:
    """The normal approximation. A whole-number threshold is moved up by the `correction`."""

    def mass(solver: MistakeSolver, truth: int, low: Any, high: Any) -> float:
        law, (mean, sd) = solver.laws[truth], solver.instance.measures[truth]
        require(isinstance(law, Count) or (isinstance(law, GammaLaw) and not correction))
        require(mean > 1.1 * sd)

        def above(threshold: float) -> float:
            return math.erfc((threshold + correction - mean) / sd / math.sqrt(2)) / 2

        return (1 if low is None else above(low)) - (0 if high is None else above(high))

    return mass
