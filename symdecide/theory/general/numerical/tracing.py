"""The ROC in floats: cut the line into small cells, and rank them by their likelihood ratios."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.drawing import quantiles
from symdecide.formula.branches import breaks_of
from symdecide.formula.floats import float_of, on_floats
from symdecide.formula.tree import X
from symdecide.theory.general.numerical.convolving import FINE, RatioSum
from symdecide.theory.general.numerical.estimates import OutOfReachError
from symdecide.theory.outcome import Statistic, Term

GRID = 6000  # cells for each hypothesis
LARGEST_TERM = 60  # of a sum of ratios; a larger one counts as infinite


class Trace(NamedTuple):
    """By falling level. Straight lines join the points, which a randomised test reaches."""

    level: Any
    p_fa: Any
    p_d: Any
    p_md: Any

    @property
    def area(self) -> float:
        return float(np.sum(np.diff(self.p_fa) * (self.p_d[1:] + self.p_d[:-1]) / 2))


def _masses(statistic: Statistic) -> Any:
    if statistic.entries:
        return np.array(
            [[float_of(entry.masses[j]) for entry in statistic.entries] for j in (0, 1)]
        )
    deviates = np.linspace(-6, 6, GRID)  # farther out, a tail that is 1 minus something is noise
    grids = [quantiles(law, deviates) for law in statistic.laws]
    grids += [np.array([float_of(b) for b in breaks_of(law.above(X), X)]) for law in statistic.laws]
    edges = np.concatenate(grids)
    if statistic.is_discrete:
        edges = np.r_[np.round(edges), np.round(edges) - 1]
    edges, masses = np.unique(edges), []
    edges = edges[np.r_[True, np.diff(edges) > 1e-9 * abs(edges[1:])] | statistic.is_discrete]
    for law in statistic.laws:
        above = np.r_[1.0, on_floats(law.above(X), {X: edges}), 0.0]
        below = np.r_[0.0, on_floats(law.below(X), {X: edges}), 1.0]
        masses.append(np.maximum(0, np.where(above[1:] < 0.5, -np.diff(above), np.diff(below))))
    return np.array(masses)


def _of_sum(terms: Sequence[Term]) -> Trace:
    """Each hypothesis gives its own tail, at levels that follow the bulk of both."""
    ratio = RatioSum(terms)
    try:
        laws = [ratio.tilted(truth, LARGEST_TERM, FINE) for truth in (0, 1)]
    except OutOfReachError:
        raise UnsupportedError(
            "the hypotheses lie too far apart for the ROC to be traced numerically"
        ) from None
    spans = np.sinh(np.linspace(-4, 4, GRID // 3)) / np.sinh(4)
    levels = [np.clip(w.mean + (w.high - w.low) * spans, w.low, w.high) for w in laws]
    atoms = [law.atoms for law in laws if law.atoms.size <= GRID]
    falling = np.unique(np.concatenate([*levels, *atoms]))[::-1]
    h0, h1 = (np.array([law.split(level, j) for level in falling]) for j, law in enumerate(laws))
    # At each level, first without the values on it and then with them.
    p_fa, p_d = (np.c_[s[:, 2], s[:, 2] + s[:, 1]].ravel() for s in (h0, h1))
    p_fa, p_d = (np.maximum.accumulate(np.r_[0, np.minimum(p, 1), 1]) for p in (p_fa, p_d))
    p_md = np.minimum.accumulate(np.r_[1, np.c_[h1[:, 0] + h1[:, 1], h1[:, 0]].ravel(), 0])
    return Trace(np.r_[np.inf, np.repeat(falling, 2), -np.inf], p_fa, p_d, p_md)


def traced(statistic: Statistic) -> Trace:
    if not statistic.laws:
        return _of_sum(statistic.terms)
    masses = _masses(statistic)
    masses = masses[:, masses.sum(axis=0) > 0]
    with np.errstate(divide="ignore"):
        levels = np.log(masses[1]) - np.log(masses[0])
    order = np.argsort(-levels, kind="stable")
    alarms, hits = masses[:, order] / masses.sum(axis=1, keepdims=True)
    p_fa, p_d = (np.r_[0.0, np.minimum(1, np.cumsum(m[:-1])), 1.0] for m in (alarms, hits))
    return Trace(
        np.r_[levels[order], -np.inf], p_fa, p_d, np.r_[1.0, np.cumsum(hits[:0:-1])[::-1], 0.0]
    )
