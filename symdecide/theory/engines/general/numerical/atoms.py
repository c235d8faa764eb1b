"""The values that a sum of independent discrete draws takes, listed with their weights."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy import special

from symdecide.mvn.covariances import Floats
from symdecide.theory.engines.general.numerical.estimates import OutOfReachError

Atoms = tuple[Floats, Floats]  # values and weights
NEGLIGIBLE = 1e-17
SAME = 1e-12  # values that are this near each other, relatively, are one
FEW = 4  # values, whose counts are gone through directly
MOST_PAIRS = 3_000_000  # in one step


def _added(first: Atoms, second: Atoms) -> Atoms:
    if first[0].size * second[0].size > MOST_PAIRS:
        raise OutOfReachError
    weights = np.outer(first[1], second[1])
    kept = weights > NEGLIGIBLE / 100
    llrs = np.add.outer(first[0], second[0])[kept]
    return merged(llrs, weights[kept]) if kept.any() else (llrs, weights[kept])


def merged(llrs: Floats, weights: Floats) -> Atoms:
    """Ascending, with the weights of equal values added."""
    order = np.argsort(llrs)
    llrs, weights = llrs[order], weights[order]
    is_new = np.diff(llrs, prepend=-np.inf) > 10 * SAME * (1 + abs(llrs))
    starts = np.flatnonzero(is_new)
    sums = np.add.reduceat(weights, starts)
    offsets = weights * (llrs - llrs[starts][np.cumsum(is_new) - 1])
    return llrs[starts] + np.add.reduceat(offsets, starts) / np.maximum(sums, 1e-300), sums


def _binomial(k: Floats, n: Floats, p: float) -> Floats:
    k, is_possible = np.clip(k, 0, n), (k >= 0) & (k <= n)
    ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    return is_possible * np.exp(ways + special.xlogy(k, p) + special.xlog1py(n - k, -p))


def _by_counts(atoms: Atoms, times: int) -> Atoms:
    """The multinomial law, one value's count after another."""
    llrs, weights = atoms
    left, sums, shares = np.array([times]), np.zeros(1), np.array([weights.sum() ** times])
    for place in range(len(llrs) - 1):
        probability = weights[place] / weights[place:].sum()
        reach = int(min(times, 5 * np.sqrt(times) + 20))
        if left.size * reach > MOST_PAIRS:
            raise OutOfReachError
        counts = np.round(left * probability)[:, None] + np.arange(-reach, reach + 1)
        parts = shares[:, None] * _binomial(counts, left[:, None], probability)
        rows, columns = np.nonzero(parts > NEGLIGIBLE / 100)
        taken, shares = counts[rows, columns], parts[rows, columns]
        left, sums = left[rows] - taken, sums[rows] + taken * llrs[place]
    return merged(sums + left * llrs[-1], shares)


def _by_doubling(atoms: Atoms, times: int) -> Atoms:
    """This suits many values on a lattice, whose sums coincide."""
    result = np.zeros(1), np.ones(1)
    while times:
        is_cheap = atoms[0].size ** 2 <= MOST_PAIRS / 10
        if is_cheap and times % 2 == 0:
            atoms, times = _added(atoms, atoms), times // 2
        elif is_cheap or times * result[0].size * atoms[0].size <= 5 * MOST_PAIRS:
            result, times = _added(result, atoms), times - 1
        else:
            raise OutOfReachError
    return result


def listed_sum(draws: Sequence[tuple[Atoms, int]]) -> Atoms:
    """Each draw comes with the number of times that it is made."""
    sums = [(_by_counts if len(a[0]) <= FEW and n > 20 else _by_doubling)(a, n) for a, n in draws]
    return reduce(_added, sums)
