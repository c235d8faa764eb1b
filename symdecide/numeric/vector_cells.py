"""Estimating the confusion table of a vector rule from random draws, and checking its decisions."""

from collections.abc import Iterator

import mpmath
import numpy as np
from scipy import stats

from symdecide.numeric.arrays import Floats
from symdecide.numeric.confidence import (
    FEWEST_HITS,
    LEVEL,
    Cells,
    Interval,
    Weighted,
    counted,
    is_rare,
    weighed,
)
from symdecide.numeric.evaluation import exact_value, to_float
from symdecide.numeric.optimality import _loss_weights
from symdecide.numeric.vector_classifier import VectorClassifier
from symdecide.progress import progress_bar
from symdecide.theory.solution import Solution
from symdecide.vectors.tilting import Tilted

BLOCK = 1 << 18  # numbers
POINTS_A_CLASS = 1000


def estimate_vector_cells(
    solution: Solution, trials: int, random: np.random.Generator, progress: bool | None
) -> Cells:
    classifier, outcome = VectorClassifier(solution), solution._outcomes[0]
    rule, actions = classifier.discriminants, len(outcome.confusion)
    cells = [(d, j) for j in range(len(rule.means)) for d in range(actions) if d != j]
    rare = [(d, j) for d, j in cells if is_rare(exact_value(outcome.confusion[d][j].value), trials)]
    level = LEVEL / (2 * len(cells))
    intervals: Cells = {}
    with progress_bar("Simulating", trials * (len(rule.means) + len(rare)), progress) as advance:

        def draws() -> Iterator[Floats]:
            size = max(64, BLOCK // rule.dimension)
            for start in range(0, trials, size):
                yield random.standard_normal((min(size, trials - start), rule.dimension))
                advance(min(size, trials - start))

        for j, (mean, root) in enumerate(zip(rule.means, rule.roots, strict=True)):
            counts = np.zeros(actions, np.int64)
            for z in draws():
                counts += np.bincount(classifier.predict(mean + z @ root.T), minlength=actions)
            for d in (d for d in range(actions) if d != j):
                intervals[d, j] = [counted(int(counts[d]), trials, level)]
        for d, j in rare:
            if (
                classifier.levels is not None
                and exact_value(outcome.confusion[d][j].value) == 0 == intervals[d, j][0].estimate
            ):
                intervals[d, j] = [Interval(0, 0, 0, "counted")]  # beyond the ratio's range
                continue
            if (aim := _aim(classifier, d, j)) is not None:
                part = _tilted(classifier, d, j, *aim, draws(), trials)
                intervals[d, j] += [weighed([part], level)] * (part.hits >= FEWEST_HITS)
    return _widened(intervals, getattr(solution, "_cell_errors", None))


def _widened(intervals: Cells, errors: Floats | None) -> Cells:
    """Allow for the stated error of rates that were themselves integrated numerically."""
    if errors is None:
        return intervals
    return {
        cell: [
            i._replace(low=max(0, i.low - errors[cell]), high=i.high + errors[cell]) for i in some
        ]
        for cell, some in intervals.items()
    }


def _aim(classifier: VectorClassifier, action: int, truth: int) -> tuple[int, float] | None:
    """The class to tilt toward, and the level of its ratio at which the action begins."""
    rule, levels = classifier.discriminants, classifier.levels
    if levels is None:
        is_possible = (
            action < len(rule.means) and np.isfinite(rule.log_priors[[action, truth]]).all()
        )
        return (action, rule.log_priors[truth] - rule.log_priors[action]) if is_possible else None
    place = next(iter(np.flatnonzero(levels.decisions == action)), None)
    if place is None or not levels.cuts:
        return None
    cut = levels.cuts[int(np.clip(place - (truth == 0), 0, len(levels.cuts) - 1))]
    return 1 - truth, cut if truth == 0 else -cut


def _tilted(
    classifier: VectorClassifier,
    action: int,
    truth: int,
    rival: int,
    level: float,
    draws: Iterator[Floats],
    trials: int,
) -> Weighted:
    tilted = Tilted(classifier.discriminants, truth, rival, level)
    offset, total, squares = None, 0.0, 0.0
    for z in draws:
        x, logs = tilted.draws(z)
        logs = logs[classifier.predict(x) == action]
        if len(logs):
            offset = logs.max() if offset is None else offset
            weights = np.exp(np.minimum(logs - offset, 300))
            total, squares = total + weights.sum(), squares + weights @ weights
    hits = int(total**2 / squares) if squares else 0  # the effective number
    factor, mean = mpmath.exp(offset or 0), total / trials
    return Weighted(factor * mean, factor**2 * max(0, squares / trials - mean**2) / trials, hits)


def wrong_vector_decisions(solution: Solution, random: np.random.Generator) -> tuple[int, int]:
    """At how many random points the classifier's action is worse than SciPy's densities allow."""
    classifier = VectorClassifier(solution)
    rule, exact = classifier.discriminants, _loss_weights(solution._model, solution._outcomes[0])
    if not exact:
        return 0, 0
    numbers = [[exact_value(weight) for weight in row] for row in exact]
    largest = max(abs(weight) for row in numbers for weight in row) or 1
    weights = np.array([[to_float(weight / largest) for weight in row] for row in numbers])
    laws = [
        stats.multivariate_normal(m, stats.Covariance.from_cholesky(r))
        for m, r in zip(rule.means, rule.roots, strict=True)
    ]
    x = np.concatenate(
        [
            m + 1.5 * random.standard_normal((POINTS_A_CLASS, rule.dimension)) @ r.T
            for m, r in zip(rule.means, rule.roots, strict=True)
        ]
    )
    logs = np.stack([law.logpdf(x) for law in laws], axis=1)
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    losses = likelihoods @ weights.T
    excess = losses[np.arange(len(x)), classifier.predict(x)] - losses.min(axis=1)
    return int((excess > 1e-7 * (likelihoods @ abs(weights).T).max(axis=1) + 1e-300).sum()), len(x)
