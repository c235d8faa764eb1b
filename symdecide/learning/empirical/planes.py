"""The direction of a plane with few training errors.

Finding the fewest is NP-hard. A linear programme (HiGHS) separates the classes wherever a plane
can; otherwise it minimises the hinge loss, and exact line searches on the errors improve on that.
"""

import numpy as np
from scipy.optimize import linprog

from symdecide.learning.empirical.thresholds import Prices, best_split
from symdecide.learning.samples import Codes
from symdecide.numeric.arrays import Floats

PROGRAMME_ROWS = 1000
SEARCH_ROWS = 10_000
SWEEPS = 4
ROUNDS = 40


def directions(x: Floats, codes: Codes, prices: Prices) -> list[Floats]:
    """Candidates for the plane's normal, in the data's own units. The threshold is left open."""
    rows = _spread_over(codes, SEARCH_ROWS)
    centre, spread = np.median(x[rows], axis=0), x[rows].std(axis=0)
    spread[spread <= 1e-14 * abs(centre)] = np.inf  # a constant feature gets no weight
    z, signs = (x[rows] - centre) / spread, 2.0 * codes[rows] - 1
    price = np.where(signs > 0, prices.miss / sum(prices), prices.false_alarm / sum(prices))

    def paid(normal: Floats) -> int:
        scores = z @ normal
        return prices.paid(best_split(scores[signs < 0], scores[signs > 0], prices))

    fisher = np.linalg.lstsq(z - z.mean(axis=0), signs, rcond=None)[0]
    starts = [fisher, _hinge_plane(x, codes, centre, spread, prices)]
    starts.append(min(np.eye(x.shape[1]), key=paid))
    improved = [_descended(z, signs, price, start, prices) for start in starts]
    return [normal / spread for normal in (*starts, min(improved, key=paid))]


def _spread_over(codes: Codes, most: int) -> Codes:
    """The places of about `most` rows, with each class in its share."""
    if len(codes) <= most:
        return np.arange(len(codes))
    random = np.random.default_rng(0)
    groups = [np.flatnonzero(codes == code) for code in (0, 1)]
    picks = [random.choice(g, -(-len(g) * most // len(codes)), False) for g in groups]
    return np.concatenate(picks)


def _hinge_plane(x: Floats, codes: Codes, centre: Floats, spread: Floats, prices: Prices) -> Floats:
    """The least hinge loss on some rows. While those are separable, the worst others join them."""
    rows, signs = _spread_over(codes, PROGRAMME_ROWS), 2.0 * codes - 1
    price = np.maximum([prices.false_alarm / max(prices), prices.miss / max(prices)], 1e-3)
    normal = np.zeros(x.shape[1])
    for _ in range(ROUNDS):
        points = np.c_[(x[rows] - centre) / spread, np.ones(len(rows))] * signs[rows, None]
        # The dual has one constraint for each feature, and its multipliers are the plane.
        result = linprog(
            -np.ones(len(rows)),
            A_eq=points.T,
            b_eq=np.zeros(points.shape[1]),
            bounds=np.c_[np.zeros(len(rows)), price[codes[rows]]],
        )
        if not result.success:
            break
        normal, offset = -result.eqlin.marginals[:-1], -result.eqlin.marginals[-1]
        if result.fun < -1e-4:
            break
        margins = signs * ((x - centre) @ (normal / spread) + offset)
        if margins.min() > 0:
            break
        rows = np.union1d(rows, margins.argsort()[: PROGRAMME_ROWS // 10])
    return normal


def _descended(z: Floats, signs: Floats, price: Floats, normal: Floats, prices: Prices) -> Floats:
    """Change one weight at a time, each to where the errors cost least."""
    scores = z @ normal
    split = best_split(scores[signs < 0], scores[signs > 0], prices)
    if np.isinf(split.threshold) or not prices.paid(split):
        return normal
    plane = np.r_[normal, -split.threshold] * (1 if split.rises else -1)
    points = np.r_[z.T, np.ones((1, len(z)))] * signs
    margins = plane @ points
    for _ in range(SWEEPS):
        before = least = price[margins <= 0].sum()
        for axis, slopes in enumerate(points):
            step = _best_step(margins, slopes, price)
            moved = margins + step * slopes
            if (loss := price[moved <= 0].sum()) < least:
                plane[axis] += step
                margins, least = moved, loss
        if least == before:
            break
    return plane[:-1]


def _best_step(margins: Floats, slopes: Floats, price: Floats) -> float:
    """Along a line, each row changes sides once. This is the middle of the cheapest interval."""
    moves = abs(slopes) > 1e-12
    crossings = -margins[moves] / slopes[moves]
    if len(crossings) < 2:
        return 0.0
    order = crossings.argsort()
    crossings, losses = crossings[order], np.cumsum(-(np.sign(slopes) * price)[moves][order])
    best = np.where(np.diff(crossings) > 1e-9, losses[:-1], np.inf).argmin()
    return float(crossings[best] + crossings[best + 1]) / 2
