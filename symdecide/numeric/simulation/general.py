"""Experiments on any families, which draw the raw observations."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.base import Law
from symdecide.families.floats import from_uniform, log_density
from symdecide.formula.floats import float_of
from symdecide.numeric.arrays import Floats
from symdecide.numeric.classifier.general import GeneralClassifier, is_randomised
from symdecide.numeric.simulation.confidence import Weighted, mean_weight
from symdecide.numeric.simulation.experiment import Experiment, block_sizes
from symdecide.numeric.simulation.exponential_tilting import Leaning
from symdecide.numeric.simulation.optimality import are_worse, claimed_weights
from symdecide.numeric.thresholding import Labels
from symdecide.theory.detector import Outcome
from symdecide.theory.solved import Solution

MOST_SAMPLES = 1 << 22
MOST_NUMBERS = 10**11
POINTS = 200  # under each hypothesis, at which the decision is compared with the densities


class GeneralExperiment(Experiment):
    def __init__(self, solution: Solution, random: np.random.Generator) -> None:
        super().__init__(solution, random)
        self.classifier = GeneralClassifier(self.model, self.outcome)

    def _draws(self, truth: int, trials: int) -> Iterator[Floats]:
        """Indexed by trial, sample and component."""
        law, samples = self.model.laws[truth], int(self.model.samples.value)
        if samples > MOST_SAMPLES or trials * samples > MOST_NUMBERS:
            raise UnsupportedError(
                f"a simulation draws each sample: up to {MOST_SAMPLES:,} in a trial, and "
                f"{MOST_NUMBERS:,} in all. Use fewer trials or samples."
            )
        for size in block_sizes(trials, samples * law.dimension):
            yield from_uniform(law, self.random.random((size, samples, law.dimension)))

    def _decide(self, x: Floats) -> Labels:
        coins = self.random.random(len(x)) if is_randomised(self.outcome) else None
        return self.classifier.predict(x.reshape(len(x), -1), coins).ravel()

    def actions(self, truth: int, trials: int) -> Iterator[Labels]:
        return map(self._decide, self._draws(truth, trials))

    def weigh(self, action: int, truth: int, trials: int) -> list[Weighted]:
        if not self.outcome.statistic.laws:
            return self._weigh_rows(action, truth, trials)
        law, trials = self.outcome.statistic.laws[truth], max(trials, 10**4)
        weigh = self._weigh_entries if self.outcome.statistic.entries else self._weigh_span
        parts = (
            mean_weight(weigh(law, low, high, trials), trials, chance)
            for low, high, chance in _spans(self.outcome, law, action)
        )
        return [part for part in parts if part.estimate]

    def _weigh_rows(self, action: int, truth: int, trials: int) -> list[Weighted]:
        """With no statistic, each sample leans toward the other class until the error is common."""
        laws, samples = self.model.laws, int(self.model.samples.value)
        if len(laws) > 2 or laws[0].dimension > 1:
            return []
        leaning = Leaning(laws[truth], laws[1 - truth], samples, self.random)

        def is_common(s: float) -> bool:
            actions = self._decide(leaning.draws(s, POINTS)[0])
            return bool(np.mean(actions == action if action < 2 else actions != truth) >= 0.4)

        # From below: too far a lean can crowd the draws onto a pole, and lose the error again.
        if (high := next(filter(is_common, (2.0**k for k in range(-10, 3))), None)) is None:
            return []
        low = high / 2
        for _ in range(7):
            middle = (low + high) / 2
            low, high = (low, middle) if is_common(middle) else (middle, high)
        if not leaning.can_reach(high):
            return []
        draws = (leaning.draws(high, size) for size in block_sizes(trials, samples))
        return [mean_weight((logs[self._decide(x) == action] for x, logs in draws), trials)]

    def _weigh_entries(self, law: Law, low: float, high: float, trials: int) -> Iterator[Floats]:
        """The proposal takes each listed value equally often."""
        values, logarithms = self._entries
        if len(inside := logarithms[law][(low < values) & (values <= high)]):
            yield self.random.choice(inside + np.log(len(inside)), trials)

    @cached_property
    def _entries(self) -> tuple[Floats, dict[Law, Floats]]:
        """The listed values, and the logarithms of their masses under each law."""
        statistic = self.outcome.statistic
        values = np.array([float_of(entry.value) for entry in statistic.entries])
        return values, {law: log_density(law, values[:, None]) for law in statistic.laws}

    def _weigh_span(self, law: Law, low: float, high: float, trials: int) -> Iterator[Floats]:
        """The proposal has a heavy tail from each end, as wide as the mass there is far."""

        def heights(x: Floats) -> Floats:
            places = np.ceil(x) if law.is_discrete else x
            # A draw that rounds onto an end must not get the density of the piece beyond it.
            is_inside = (low < places) & (places <= high if law.is_discrete else places < high)
            return np.where(is_inside, log_density(law, places[:, None]), -np.inf)

        if law.is_discrete:
            units, ends = 2.0 ** np.arange(60), np.floor([low, high])
        else:
            units, ends = 2.0 ** np.arange(-60, 60) * float_of(law.scale), np.array([low, high])
        starts = [
            (end, side, units[(heights(end + side * units / 2) + np.log(units)).argmax()])
            for end, side in zip(ends, (1, -1), strict=True)
            if np.isfinite(end)
        ]
        for size in block_sizes(trials) if starts else ():
            u, picks = self.random.random(size), self.random.integers(len(starts), size=size)
            x = np.choose(picks, [end + side * unit * u / (1 - u) for end, side, unit in starts])
            proposal = sum(
                (side * (x - end) >= 0) * unit / (unit + abs(x - end)) ** 2
                for end, side, unit in starts
            )
            yield heights(x) - np.log(proposal / len(starts))

    def mistakes(self) -> list[bool]:
        laws = self.model.laws
        rows = [next(self._draws(truth, POINTS)) for truth in range(len(laws))]
        if rows[0].shape[1:] == (1, 1) and not laws[0].is_discrete:
            beside = np.array([-1, 1]) * 2.0**-16 * min(float_of(law.scale) for law in laws)
            cuts = self.outcome.regions.thresholds
            rows += [(float_of(cut) + beside).reshape(-1, 1, 1) for cut in cuts]
        x = np.concatenate(rows)
        logarithms = self.classifier.log_likelihoods(x)
        is_possible = np.isfinite(logarithms.max(axis=1))
        weights = claimed_weights(self.model, self.outcome)
        return are_worse(self._decide(x[is_possible]), logarithms[is_possible], weights)


def _spans(outcome: Outcome, law: Law, action: int) -> Iterator[tuple[float, float, float]]:
    """The intervals (low, high] within the support, each with the chance of the action on it."""
    regions, step = outcome.regions, 0.5 * law.is_discrete
    low, high = map(float_of, law.support)
    cuts = [float_of(threshold) for threshold in regions.thresholds]
    coins = [
        (float_of(c.low), float_of(c.high), float_of(c.chance if action else 1 - c.chance))
        for c in regions.coins
    ]
    starts = [np.nextafter(a, -np.inf) if step else a for a, _, _ in coins]
    edges = {low - step, high, *cuts, *starts, *(b for _, b, _ in coins)}
    for a, b in pairwise(sorted(e for e in edges if low - step <= e <= high)):
        chance = float(regions.decisions[np.searchsorted(cuts, a, "right")] == action)
        for start, (_, end, toss) in zip(starts, coins, strict=True):
            chance = toss if start <= a and b <= end else chance
        if chance:
            yield a, b, chance
