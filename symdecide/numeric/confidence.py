"""Estimates of a probability with their confidence intervals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import mpmath
from scipy import special

LEVEL = 1e-6  # the chance that a right solution is said to disagree
RARE_COUNT = 1000  # with fewer errors expected, importance sampling takes over
FEWEST_HITS = 200


class Interval(NamedTuple):
    estimate: Any
    low: Any
    high: Any
    method: str


class Weighted(NamedTuple):
    """The outcome of importance sampling."""

    estimate: mpmath.mpf
    variance: mpmath.mpf
    hits: int


Cells = dict[tuple[int, int], list[Interval]]  # by decision and truth; the best interval is last


def is_rare(probability: mpmath.mpf, trials: int) -> bool:
    return bool(probability < min(0.02, RARE_COUNT / trials))


def counted(count: int, trials: int, level: float) -> Interval:
    """The exact binomial interval of Clopper and Pearson."""
    low = special.betaincinv(count, trials - count + 1, level / 2) if count else 0.0
    high = special.betainccinv(count + 1, trials - count, level / 2) if count < trials else 1.0
    return Interval(mpmath.mpf(count) / trials, mpmath.mpf(low), mpmath.mpf(high), "counted")


def weighed(parts: Sequence[Weighted], level: float) -> Interval:
    estimate = sum(part.estimate for part in parts)
    reach = -special.ndtri(level / 2) * mpmath.sqrt(sum(part.variance for part in parts))
    return Interval(estimate, max(estimate - reach, 0), estimate + reach, "importance")
