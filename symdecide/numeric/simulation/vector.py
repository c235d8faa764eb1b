"""Experiments on Gaussian vectors."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from symdecide.mvn.tilting import Tilted
from symdecide.numeric.arrays import Floats
from symdecide.numeric.classifier.vector import VectorClassifier
from symdecide.numeric.simulation.confidence import Weighted, mean_weight
from symdecide.numeric.simulation.experiment import Experiment, block_sizes
from symdecide.numeric.simulation.optimality import are_worse, claimed_weights
from symdecide.numeric.thresholding import Labels
from symdecide.theory.solved import Solution

POINTS = 1000  # under each hypothesis, at which the decision is compared with SciPy's densities


class VectorExperiment(Experiment):
    def __init__(self, solution: Solution, random: np.random.Generator) -> None:
        super().__init__(solution, random)
        self.classifier = VectorClassifier(solution)
        self.rule = self.classifier.discriminants

    def _normals(self, trials: int) -> Iterator[Floats]:
        for size in block_sizes(trials, self.rule.dimension):
            yield self.random.standard_normal((size, self.rule.dimension))

    def actions(self, truth: int, trials: int) -> Iterator[Labels]:
        mean, root = self.rule.means[truth], self.rule.roots[truth]
        return (self.classifier.predict(mean + z @ root.T) for z in self._normals(trials))

    def weigh(self, action: int, truth: int, trials: int) -> list[Weighted]:
        if (aim := self._aim(action, truth)) is None:
            return []
        draws = map(Tilted(self.rule, truth, *aim).draws, self._normals(trials))
        hits = (logarithms[self.classifier.predict(x) == action] for x, logarithms in draws)
        return [mean_weight(hits, trials)]

    def _aim(self, action: int, truth: int) -> tuple[int, float] | None:
        """The class to tilt toward, and the level of its ratio at which the action begins."""
        priors, levels = self.rule.log_priors, self.classifier.levels
        if levels is None:
            is_possible = action < len(priors) and np.isfinite(priors[[action, truth]]).all()
            return (action, priors[truth] - priors[action]) if is_possible else None
        if self.outcome.confusion[action][truth].value == 0 or not levels.cuts:
            return None  # the action is never taken, or begins beyond the ratio's range
        place = np.argmax(levels.decisions == action)
        cut = levels.cuts[int(np.clip(place - (truth == 0), 0, len(levels.cuts) - 1))]
        return 1 - truth, cut if truth == 0 else -cut

    def mistakes(self) -> list[bool]:
        classes = list(zip(self.rule.means, self.rule.roots, strict=True))
        x = np.concatenate([m + 1.5 * z @ r.T for m, r in classes for z in self._normals(POINTS)])
        laws = (stats.multivariate_normal(m, stats.Covariance.from_cholesky(r)) for m, r in classes)
        logarithms = np.stack([law.logpdf(x) for law in laws], axis=1)
        weights = claimed_weights(self.model, self.outcome)
        return are_worse(self.classifier.predict(x), logarithms, weights)
