"""Estimating the confusion table of a rule for any families, from draws of the raw observations."""

from collections.abc import Iterator
from itertools import pairwise

import mpmath
import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.base import Law
from symdecide.families.drawing import from_uniform, log_density
from symdecide.formula.floats import float_of
from symdecide.formula.quadrature import Approx
from symdecide.numeric.arrays import Floats, Numbers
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
from symdecide.numeric.evaluation import exact_value
from symdecide.numeric.general_classifier import GeneralClassifier
from symdecide.problems.model import Model
from symdecide.progress import progress_bar
from symdecide.theory.general.losses import loss_weights
from symdecide.theory.outcome import Outcome

BLOCK = 1 << 18  # numbers drawn at a time
MOST_NUMBERS = 10**11
MOST_WEIGHED = 1 << 18
POINTS = 200  # under each hypothesis, at which the decision is compared with the densities
Random = np.random.Generator


def _draws(model: Model, truth: int, trials: int, random: Random) -> Iterator[Numbers]:
    law, samples = model.laws[truth], int(model.samples.value)
    if samples > 16 * BLOCK or trials * samples > MOST_NUMBERS:
        raise UnsupportedError(
            f"a simulation draws each sample: up to {16 * BLOCK:,} in a trial, and "
            f"{MOST_NUMBERS:,} in all. Use fewer trials or samples."
        )
    step = max(1, BLOCK // (samples * law.dimension))
    for start in range(0, trials, step):
        x = from_uniform(law, random.random((min(step, trials - start), samples, law.dimension)))
        yield Numbers(x, np.broadcast_to(0.0, x.shape), x)


def estimate_general_cells(
    model: Model, outcome: Outcome, trials: int, random: Random, progress: bool | None
) -> Cells:
    rule, cells = GeneralClassifier(model, outcome, random), Cells()
    level = LEVEL / (2 * len(model.laws) * (len(model.costs) - 1))
    with progress_bar("Simulating", trials * len(model.laws), progress) as advance:
        for j in range(len(model.laws)):
            counts = np.zeros(len(model.costs), np.int64)
            for rows in _draws(model, j, trials, random):
                counts += np.bincount(rule.decide(rows), minlength=len(counts))
                advance(len(rows.floats))
            for d in (d for d in range(len(model.costs)) if d != j):
                cells[d, j] = _intervals(
                    outcome, d, j, counted(int(counts[d]), trials, level), trials, level, random
                )
    return cells


def _intervals(
    outcome: Outcome, d: int, j: int, count: Interval, trials: int, level: float, random: Random
) -> list[Interval]:
    value = outcome.confusion[d][j].value
    exact = exact_value(value)
    if rough := value.atoms(Approx):  # the stated value has an error of its own
        slack = exact * 10.0 ** -int(min(a.args[1] for a in rough))
        return [count._replace(low=count.low - slack, high=count.high + slack)]
    if exact == count.estimate == 0:  # nothing is left to chance
        return [Interval(exact, exact, exact, "counted")]
    if not is_rare(exact, trials) or not outcome.statistic.laws:
        return [count]
    law, size = outcome.statistic.laws[j], min(max(trials, 10**4), MOST_WEIGHED)
    parts = [_weigh(outcome, law, span, size, random) for span in _spans(outcome, law, d)]
    parts = [part for part in parts if part.estimate]
    return (
        [count, weighed(parts, level)]
        if parts and min(p.hits for p in parts) >= FEWEST_HITS
        else [count]
    )


def _spans(outcome: Outcome, law: Law, action: int) -> Iterator[tuple[float, float, float]]:
    """The intervals (low, high] within the support, each with the chance of the action on it."""
    regions, step = outcome.regions, 0.5 * law.is_discrete
    low, high = map(float_of, law.support)
    cuts = [float_of(threshold) for threshold in regions.thresholds]
    coins = [(float_of(c.low), float_of(c.high), float_of(c.chance)) for c in regions.coins]
    starts = [np.nextafter(a, -np.inf) if step else a for a, _, _ in coins]
    edges = {low - step, high, *cuts, *starts, *(b for _, b, _ in coins)}
    for a, b in pairwise(sorted(e for e in edges if low - step <= e <= high)):
        chance = float(regions.decisions[np.searchsorted(cuts, a, "right")] == action)
        for start, (_, end, toss) in zip(starts, coins, strict=True):
            chance = (1 - toss, toss)[action] if start <= a and b <= end else chance
        if chance:
            yield a, b, chance


def _weigh(
    outcome: Outcome, law: Law, span: tuple[float, float, float], size: int, random: Random
) -> Weighted:
    """Importance sampling, with a heavy tail that starts at whichever end has the mass nearby."""
    low, high, chance = span

    def heights(x: Floats) -> Floats:
        places = np.ceil(x) if law.is_discrete else x
        is_inside = (low < places) & (places <= high)
        return np.where(is_inside, log_density(law, places[:, None]), -np.inf)

    if outcome.statistic.entries:
        values = np.array([float_of(entry.value) for entry in outcome.statistic.entries])
        values = values[(low < values) & (values <= high)]
        masses = log_density(law, values[:, None]) + np.log(max(1, len(values)))
        logarithms = random.choice(masses, size) if len(values) else np.array([-np.inf])
    else:
        units = 2.0 ** np.arange(0 if law.is_discrete else -60, 60) * (
            1 if law.is_discrete else float_of(law.scale)
        )
        ends = [
            (np.floor(e) if law.is_discrete else e, s)
            for e, s in ((low, 1), (high, -1))
            if np.isfinite(e)
        ]
        scans = [
            (heights(end + side * units / 2) + np.log(units), end, side)
            for end, side in ends or [(0.0, 1)]
        ]
        peak = max(scan.max() for scan, _, _ in scans)
        if not ends or not np.isfinite(peak):
            return Weighted(mpmath.mpf(0), mpmath.mpf(0), 0)
        starts = [(end, side, units[scan.argmax()]) for scan, end, side in scans]
        u, picks = random.random(size), random.integers(len(starts), size=size)
        x = np.choose(picks, [end + side * unit * u / (1 - u) for end, side, unit in starts])
        proposal = np.mean(
            [
                (side * (x - end) >= 0) * unit / (unit + abs(x - end)) ** 2
                for end, side, unit in starts
            ],
            axis=0,
        )
        logarithms = heights(x) - np.log(proposal)
    if not np.isfinite(top := logarithms.max()):
        return Weighted(mpmath.mpf(0), mpmath.mpf(0), 0)
    weights, factor = np.exp(logarithms - top), mpmath.exp(top) * chance
    variance = weights.var() / size + 1e-22  # the floats themselves are not exact
    return Weighted(factor * weights.mean(), factor**2 * variance, int(np.count_nonzero(weights)))


def wrong_general_decisions(model: Model, outcome: Outcome) -> tuple[int, int]:
    """At how many points the rule takes a worse action than it could, and how many were tried."""
    weights = np.array([[float_of(w) for w in row] for row in loss_weights(model)])
    if model.rule in ("np", "minimax"):
        level = float_of(outcome.results["gamma"])
        weights = np.array([[0, np.exp(min(0, -level))], [np.exp(min(0, level)), 0]])
    if model.rule == "region":
        return 0, 0
    random = np.random.default_rng(0)
    rows = [next(_draws(model, j, POINTS, random)).floats for j in range(len(model.laws))]
    if rows[0].shape[1:] == (1, 1) and not model.laws[0].is_discrete:
        beside = np.array([-1, 1]) * 2.0**-16 * min(float_of(law.scale) for law in model.laws)
        rows += [(float_of(t) + beside).reshape(-1, 1, 1) for t in outcome.regions.thresholds]
    rule, x = GeneralClassifier(model, outcome, random), np.concatenate(rows)
    logarithms = rule.log_likelihoods(x)
    is_possible = np.isfinite(logarithms.max(axis=1))
    x, logarithms = x[is_possible], logarithms[is_possible]
    likelihoods = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
    losses, decisions = likelihoods @ weights.T, rule.decide(Numbers(x, np.zeros(x.shape), x))
    regrets = losses[np.arange(len(x)), decisions] - losses.min(axis=1)
    return int((regrets > 1e-8 * (likelihoods @ abs(weights).max(axis=0))).sum()), len(x)
