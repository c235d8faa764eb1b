"""The ROC in floats: cut the line into small cells, and rank them by their likelihood ratios."""

from typing import Any, NamedTuple

import numpy as np

from symdecide.families.drawing import quantiles
from symdecide.formula.branches import breaks_of
from symdecide.formula.floats import float_of, on_floats
from symdecide.formula.tree import X
from symdecide.theory.outcome import Statistic

GRID = 6000  # cells for each hypothesis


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
    deviates = np.linspace(-7.5, 7.5, GRID)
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


def traced(statistic: Statistic) -> Trace:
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
