"""The threshold with the least empirical risk: one sort for each class, then binary searches."""

from fractions import Fraction
from math import inf, lcm
from typing import NamedTuple

import numpy as np

from symdecide.numeric.arrays import Floats

BLOCK = 256


class Split(NamedTuple):
    """H1 is decided above the threshold if `rises`, and otherwise up to and at it."""

    threshold: float
    rises: bool
    false_alarms: int
    misses: int


class Prices(NamedTuple):
    """What a false alarm and a miss add to the risk, as whole numbers in one unit."""

    false_alarm: int
    miss: int

    @staticmethod
    def of(false_alarm: Fraction, miss: Fraction) -> "Prices":
        unit = lcm(false_alarm.denominator, miss.denominator)
        return Prices(int(false_alarm * unit), int(miss * unit))

    def paid(self, split: Split) -> int:
        return self.false_alarm * split.false_alarms + self.miss * split.misses


def best_split(zeros: Floats, ones: Floats, prices: Prices) -> Split:
    """The threshold of least loss. Ties go to a finite one, then a rising one, then the lowest."""
    zeros, ones = np.sort(zeros), np.sort(ones)
    rising, (false_alarms, misses) = _lowest_best(zeros, ones, *prices)
    falling, (late_misses, early_alarms) = _lowest_best(ones, zeros, *prices[::-1])
    splits = (
        Split(rising, True, false_alarms, misses),
        Split(falling, False, early_alarms, late_misses),
        Split(inf, True, 0, len(ones)),
        Split(-inf, True, len(zeros), 0),
    )
    return min(splits, key=lambda split: (prices.paid(split), abs(split.threshold) == inf))


def _lowest_best(
    low: Floats, high: Floats, low_price: int, high_price: int
) -> tuple[float, tuple[int, int]]:
    """The best threshold just above a value of `low`, and how many of each fall on the wrong side.

    Among tied values the last one counts all of them, and so wins.
    """
    is_small = (low_price + high_price) * (len(low) + len(high)) < 2**62
    kind = np.int64 if is_small else object
    # No split in a block has fewer lows above it than the last, or highs below it than the first.
    starts = np.arange(0, len(low), BLOCK)
    above = (len(low) - 1 - starts).astype(kind)
    at_start = above * low_price + high.searchsorted(low[starts], "right").astype(kind) * high_price
    may_win = at_start - np.minimum(above, BLOCK - 1) * low_price <= at_start.min()
    places = np.flatnonzero(np.repeat(may_win, BLOCK)[: len(low)])
    below = high.searchsorted(low[places], "right")
    paid = (len(low) - 1 - places).astype(kind) * low_price + below.astype(kind) * high_price
    best = int(paid.argmin())
    place, passed = int(places[best]), int(below[best])
    following = min([*low[place + 1 : place + 2], *high[passed : passed + 1]], default=inf)
    return _between(float(low[place]), float(following)), (len(low) - 1 - place, passed)


def _between(left: float, right: float) -> float:
    """The midpoint, as a short decimal if it is one. It is never rounded up to `right`."""
    if right == inf:
        return inf
    middle = left / 2 + right / 2
    short = float(f"{middle:.13g}")
    if abs(short - middle) <= 1e-15 * max(abs(left), abs(right)) and left < short < right:
        return short
    return middle if left <= middle < right else left
