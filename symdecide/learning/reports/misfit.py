"""Tests of the Gaussian model. A departure counts only if it is both significant and large."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy import special

from symdecide.errors import quoted
from symdecide.learning.samples import Samples
from symdecide.numeric.arrays import Floats

LEVEL = 1e-3  # for each kind of warning: the chance that Gaussian data set it off
LEAST_GAP = 0.05  # between the empirical and the fitted distribution function
LEAST_OUTLIER_SHARE = 0.1  # of the variance
LEAST_VARIANCE_RATIO = 2.0
LEAST_CORRELATION = 0.5
FEWEST_SAMPLES = 8
MOST_WARNINGS = 6


def misfits(samples: Samples, variance: str) -> list[str]:
    places = range(len(samples.classes))
    large = [j for j in places if samples.counts[j] >= FEWEST_SAMPLES]
    groups = {samples.names[j]: samples.of_class(j) for j in large}
    level = LEVEL / (samples.dimension * len(places))
    found = [
        f"In the class {quoted(name)}, {quoted(samples.feature(column))} is not Gaussian: {cause}."
        for name, rows in groups.items()
        for column in range(samples.dimension)
        if (cause := _departure(np.sort(rows[:, column]), level))
    ]
    if variance == "pooled":
        found[:0] = list(_unequal_spreads(samples, groups))[:2]
    if variance == "diagonal" and samples.dimension > 1:
        found[:0] = list(_correlations(samples, groups))[:2]
    if len(found) > MOST_WARNINGS:
        found[MOST_WARNINGS:] = [f"There are {len(found) - MOST_WARNINGS} more such misfits."]
    return found


def _departure(ordered: Floats, level: float) -> str | None:
    count, steps = len(ordered), np.diff(ordered)
    if (distinct := np.count_nonzero(steps) + 1) <= 2:
        return "it is constant" if distinct == 1 else "it takes only two values"
    z = (ordered - ordered.mean()) / ordered.std()
    far = z[abs(z) > -special.ndtri(level / (2 * count))]
    if (share := (far**2).sum() / count) > LEAST_OUTLIER_SHARE:
        outliers = "outlier makes" if len(far) == 1 else f"{len(far):,} outliers make"
        return f"the farthest {outliers} {share:.0%} of its variance"
    # Rounded data get the benefit of half a step on each side.
    slack = steps[steps > 0].min() / ordered.std() / 2
    ranks = np.arange(count) / count
    gap = np.max([ranks + 1 / count - special.ndtr(z + slack), special.ndtr(z - slack) - ranks])
    # The tail of the Kolmogorov-Smirnov distance with both parameters fitted, for large counts.
    if gap > LEAST_GAP and 5 * np.exp(-5.5 * count * gap**2) < level:
        return f"its distribution function is up to {gap:.2f} away from the nearest bell curve's"
    return None


def _unequal_spreads(samples: Samples, groups: dict[str, Floats]) -> Iterator[str]:
    variances = {name: rows.var(axis=0, ddof=1) for name, rows in groups.items()}
    level = LEVEL / (samples.dimension * max(1, len(groups) * (len(groups) - 1)))
    for column in range(samples.dimension):
        for pair in combinations(groups, 2):
            (low, narrow), (high, wide) = sorted((variances[name][column], name) for name in pair)
            freedom = len(groups[wide]) - 1, len(groups[narrow]) - 1
            is_large = high > LEAST_VARIANCE_RATIO * low > 0
            if is_large and special.fdtrc(*freedom, high / low) < level:
                yield (
                    f"The variance of {quoted(samples.feature(column))} is {high / low:,.1f} "
                    f"times as large in {quoted(wide)} as in {quoted(narrow)}, but it is pooled. "
                    "Try variance 'separate'."
                )
                break


def _correlations(samples: Samples, groups: dict[str, Floats]) -> Iterator[str]:
    level = LEVEL / (len(groups) * samples.dimension**2 or 1)
    for name, rows in groups.items():
        with np.errstate(invalid="ignore", divide="ignore"):
            table = np.triu(np.nan_to_num(np.corrcoef(rows.T)), 1)
        first, second = divmod(int(abs(table).argmax()), samples.dimension)
        size = min(abs(table[first, second]), 1 - 1e-12)
        fisher_z = np.arctanh(size) * np.sqrt(len(rows) - 3)
        if size > LEAST_CORRELATION and special.ndtr(-fisher_z) < level:
            yield (
                f"In the class {quoted(name)}, {quoted(samples.feature(first))} and "
                f"{quoted(samples.feature(second))} have a correlation of "
                f"{table[first, second]:.2f}, which a diagonal covariance ignores. Try variance "
                "'separate'."
            )
