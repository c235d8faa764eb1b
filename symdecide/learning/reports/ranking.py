"""ROC and precision-recall curves of one class against the rest, from scores."""

from typing import NamedTuple

import numpy as np

from symdecide.api.arrays import roc
from symdecide.api.solution import Solution
from symdecide.errors import UnsupportedError
from symdecide.learning.plug_in import Fitted
from symdecide.learning.samples import Samples
from symdecide.numeric.arrays import Floats

POINTS = 300  # for each class, at the most
DRAWS = 20_000  # of each class, where the model's curve is simulated


class SampleRoc(NamedTuple):
    p_fa: Floats
    p_d: Floats
    precision: Floats
    auc: float


class Ranking(NamedTuple):
    positive: int
    empirical: SampleRoc
    model: SampleRoc | None
    is_simulated: bool  # the model's curve


def trace(scores: list[Floats], positive: int, priors: Floats) -> SampleRoc:
    """`scores` has those of each class. Tied scores pass together, and count half in the area."""
    ordered = [np.sort(group) for group in scores]
    picked = [group[np.linspace(0, len(group) - 1, POINTS).astype(int)] for group in ordered]
    thresholds = np.unique(np.concatenate(picked))[::-1]
    passed = np.array([np.r_[0.0, 1 - g.searchsorted(thresholds) / len(g)] for g in ordered])
    others = np.where(np.arange(len(priors)) == positive, 0, priors)
    beaten = [
        sum(group.searchsorted(ordered[positive], side).mean() for side in ("left", "right"))
        / (2 * len(group))
        if weight
        else 0
        for group, weight in zip(ordered, others, strict=True)
    ]
    with np.errstate(invalid="ignore"):
        precision = priors[positive] * passed[positive] / (priors @ passed)
    others /= others.sum()
    return SampleRoc(others @ passed, passed[positive], precision, float(others @ beaten))


def rankings(samples: Samples, fitted: Fitted, solution: Solution | None) -> list[Ranking]:
    """The curves of the posterior: H1 against H0 or, with more classes, each against the rest."""
    priors, places = fitted.priors, range(len(samples.classes))
    if not priors.all():
        return []
    logs = [fitted.discriminants.log_densities(samples.of_class(j)) for j in places]
    if len(priors) == 2:
        return [Ranking(1, _one_against_rest(logs, 1, priors), _exact(solution), False)]
    normal = np.random.default_rng(0).standard_normal((DRAWS, samples.dimension))
    drawn = [
        fitted.discriminants.log_densities(mean + normal @ root.T)
        for mean, root in zip(fitted.means, fitted.discriminants.roots, strict=True)
    ]
    return [
        Ranking(j, _one_against_rest(logs, j, priors), _one_against_rest(drawn, j, priors), True)
        for j in places
    ]


def _one_against_rest(logs: list[Floats], positive: int, priors: Floats) -> SampleRoc:
    rest = [j for j in range(len(priors)) if j != positive]
    odds = [
        log[:, positive] - np.logaddexp.reduce(log.T[rest] + np.log(priors[rest, None]), axis=0)
        for log in logs
    ]
    return trace(odds, positive, priors)


def _exact(solution: Solution | None) -> SampleRoc | None:
    if solution is None:
        return None
    try:
        characteristic = roc(solution)
        curve = characteristic.curve(POINTS)
    except UnsupportedError:
        return None
    return SampleRoc(curve.p_fa, curve.p_d, curve.precision, float(characteristic.auc))
