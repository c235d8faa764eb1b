"""The ROC in floats: cut the line into small cells, and rank them by their likelihood ratios."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.floats import quantiles
from symdecide.formula.branches import breaks_of
from symdecide.formula.floats import float_matrix, float_of, on_floats
from symdecide.formula.tree import X
from symdecide.problems.model import Model
from symdecide.theory.engines.general.llr import terms_of_model
from symdecide.theory.engines.general.numerical.convolution import FINE, RatioSum
from symdecide.theory.engines.general.numerical.estimates import OutOfReachError
from symdecide.theory.statistic import Statistic, Term

GRID = 6000  # cells for each hypothesis
LARGEST_TERM = 60  # of a sum of ratios; a larger one counts as infinite


class Trace(NamedTuple):
    """ROC points by falling threshold. A randomised test reaches the lines between them."""

    gamma: Any
    p_fa: Any
    p_d: Any
    p_md: Any

    @property
    def area(self) -> float:
        return float(np.sum(np.diff(self.p_fa) * (self.p_d[1:] + self.p_d[:-1]) / 2))


def _masses(statistic: Statistic) -> Any:
    if statistic.entries:
        return float_matrix([entry.masses for entry in statistic.entries]).T
    deviates = np.linspace(-6, 6, GRID)  # farther out, a tail that is 1 minus something is noise
    grids = [quantiles(law, deviates) for law in statistic.laws]
    grids += [np.array([float_of(b) for b in breaks_of(law.sf(X), X)]) for law in statistic.laws]
    edges = np.concatenate(grids)
    if statistic.is_discrete:
        edges = np.r_[np.round(edges), np.round(edges) - 1]
    edges, masses = np.unique(edges), []
    edges = edges[np.r_[True, np.diff(edges) > 1e-9 * abs(edges[1:])] | statistic.is_discrete]
    for law in statistic.laws:
        above = np.r_[1.0, on_floats(law.sf(X), {X: edges}), 0.0]
        below = np.r_[0.0, on_floats(law.cdf(X), {X: edges}), 1.0]
        masses.append(np.maximum(0, np.where(above[1:] < 0.5, -np.diff(above), np.diff(below))))
    return np.array(masses)


def _of_sum(terms: Sequence[Term]) -> Trace:
    """The ROC of a sum of ratios, at thresholds that follow each hypothesis's bulk in turn."""
    try:
        ratio = RatioSum(terms)
        (f0, _), (f1, sure) = ratio.finite_shares()
        if f0 * f1 < 1e-9:  # all but surely, some draw rules a hypothesis out
            ends = [np.inf, np.inf, -np.inf, -np.inf]
            return Trace(*np.array([ends, [0, 0, f0, 1], [0, sure, 1, 1], [1, f1, 0, 0]]))
        laws = [ratio.tilted(truth, LARGEST_TERM, FINE) for truth in (0, 1)]
    except OutOfReachError:
        raise _too_far() from None
    spans, rows = np.sinh(np.linspace(-4, 4, GRID // 3)) / np.sinh(4), {}
    for truth, law in enumerate(laws):
        spread = np.clip(law.mean + (law.high - law.low) * spans, law.low, law.high)
        for gamma in (*spread, *law.atoms[: GRID * (law.atoms.size <= GRID)]):
            splits = [law.split(gamma, j) for j in (0, 1)]
            own, other = splits[truth], splits[1 - truth]
            # Beyond these, floats and the cap on each term leave only noise.
            is_sound = min(own.cdf, own.sf) + own.on > 1e-9
            if is_sound and min(other.cdf, other.sf) + other.on > 1e-22:
                rows[gamma] = splits
    falling = sorted(rows, reverse=True)
    if len(falling) < 2 and not laws[0].atoms.size:
        raise _too_far()
    h0, h1 = (np.array([rows[gamma][j] for gamma in falling]).reshape(-1, 3) for j in (0, 1))
    # At each threshold, first without the values on it and then with them.
    p_fa, p_d = (np.c_[s[:, 2], s[:, 2] + s[:, 1]].ravel() for s in (h0, h1))
    p_md = np.c_[h1[:, 0] + h1[:, 1], h1[:, 0]].ravel()
    return Trace(
        np.r_[np.inf, np.inf, np.repeat(falling, 2), -np.inf, -np.inf],
        np.maximum.accumulate(np.r_[0, 0, np.minimum(p_fa, f0), f0, 1]),
        np.maximum.accumulate(np.r_[0, sure, np.minimum(p_d, 1), 1, 1]),
        np.minimum.accumulate(np.r_[1, f1, p_md, 0, 0]),
    )


def _too_far() -> UnsupportedError:
    return UnsupportedError("the hypotheses lie too far apart for the ROC to be traced numerically")


def traced(model: Model, statistic: Statistic | None) -> Trace:
    """The ROC from the law of a sufficient statistic or, without one, from that of L."""
    if statistic is None:
        return _of_sum(terms_of_model(model) or ())
    masses = _masses(statistic)
    masses = masses[:, masses.sum(axis=0) > 0]
    with np.errstate(divide="ignore"):
        llrs = np.log(masses[1]) - np.log(masses[0])
    order = np.argsort(-llrs, kind="stable")
    alarms, hits = masses[:, order] / masses.sum(axis=1, keepdims=True)
    p_fa, p_d = (np.r_[0.0, np.minimum(1, np.cumsum(m[:-1])), 1.0] for m in (alarms, hits))
    p_md = np.r_[1.0, np.cumsum(hits[:0:-1])[::-1], 0.0]
    return Trace(np.r_[llrs[order], -np.inf], p_fa, p_d, p_md)
