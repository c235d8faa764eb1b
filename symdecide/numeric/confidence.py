"""Estimates of a probability with their confidence intervals."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import mpmath
import numpy as np
from scipy import special

from symdecide.numeric.arrays import Floats

LEVEL = 1e-6  # the chance that a right solution is said to disagree


class ConfidenceInterval(NamedTuple):
    estimate: Any
    low: Any
    high: Any
    method: str

    def widened(self, error: Any) -> "ConfidenceInterval":
        """An interval that holds no negative number stays so."""
        low = self.low - error if self.low < 0 else max(0, self.low - error)
        return self._replace(low=low, high=self.high + error)


class Weighted(NamedTuple):
    """The outcome of importance sampling."""

    estimate: Any = 0
    variance: Any = 0
    hits: float = 0  # the effective number


def counted(count: int, trials: int, level: float) -> ConfidenceInterval:
    """The exact binomial interval of Clopper and Pearson."""
    low = special.betaincinv(count, trials - count + 1, level / 2) if count else 0.0
    high = special.betainccinv(count + 1, trials - count, level / 2) if count < trials else 1.0
    estimate = mpmath.mpf(count) / trials
    return ConfidenceInterval(estimate, mpmath.mpf(low), mpmath.mpf(high), "counted")


def mean_weight(logarithms: Iterable[Floats], trials: int, factor: Any = 1) -> Weighted:
    """The mean importance weight, from blocks of log-weights. A draw left out weighs nothing."""
    top, total, squares = -np.inf, 0.0, 0.0
    for block in logarithms:
        if not (largest := block.max(initial=top)) < np.inf:
            return Weighted()
        if largest > -np.inf:
            shrink, weights, top = np.exp(top - largest), np.exp(block - largest), largest
            total, squares = total * shrink + weights.sum(), squares * shrink**2 + weights @ weights
    if not total:
        return Weighted()
    unit, mean = factor * mpmath.exp(top), total / trials
    variance = max(0, squares / trials - mean**2) / trials + 1e-22 * mean**2  # floats are not exact
    return Weighted(unit * mean, unit**2 * variance, total**2 / squares)


def weighed(parts: Sequence[Weighted], level: float) -> ConfidenceInterval:
    estimate = sum(part.estimate for part in parts)
    reach = -special.ndtri(level / 2) * mpmath.sqrt(sum(part.variance for part in parts))
    return ConfidenceInterval(estimate, max(estimate - reach, 0), estimate + reach, "importance")
