"""What exported code should give for a problem in numbers, according to the library."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy as sp

from symdecide.codegen.lowering import nearest
from symdecide.errors import UnsupportedError
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula
from symdecide.numeric.arrays import Floats
from symdecide.numeric.classifier import Classifier
from symdecide.reasoning.facts import Facts
from symdecide.theory.observation import decision_at
from symdecide.theory.solution import Solution

MOST_SAMPLES = 10_000


def _floats(*formulas: Formula) -> Floats:
    return np.array([nearest(formula.value).value for formula in formulas])


def _with_neighbours(values: Floats) -> Floats:
    return np.concatenate([np.nextafter(values, -np.inf), values, np.nextafter(values, np.inf)])


class Reference:
    """A table of losses. The subclasses have observations."""

    def __init__(self, solution: Solution) -> None:
        self.model, self.outcome = solution._model, solution._outcomes[0]

    def points(self, random: np.random.Generator) -> Floats:
        """Ordinary arguments for `decide`, and those on either side of each threshold."""
        if len(self.model.priors) > 2:
            weights = random.multinomial(16, random.dirichlet([1] * len(self.model.priors), 200))
            return weights / 16
        edges = _with_neighbours(_floats(*self.outcome.regions.thresholds))
        return np.concatenate([edges[(edges > 0) & (edges < 1)], random.uniform(size=50)])

    def borderline(self, points: Floats, halvings: int) -> Floats:
        """Rows on either side of the boundary. For one number, `points` has them already."""
        return points[:0]

    def at(self, name: str, points: Floats) -> Floats:
        return np.array([self._best(point) for point in points], float)

    def _best(self, belief: Floats) -> int | None:
        if not belief.shape:
            return decision_at(Facts(), self.outcome.regions, number(Fraction(float(belief))))
        losses = [
            sum(sp.Rational(q) * cost.value for q, cost in zip(belief, row, strict=True) if q)
            for row in self.model.costs
        ]
        return losses.index(min(losses))

    def constant(self, name: str, shape: tuple[int, ...]) -> Floats:
        regions = self.outcome.regions
        if name == "confusion":
            return _floats(*(cell for row in self.outcome.confusion for cell in row))
        if name == "thresholds":
            return np.append(_floats(*regions.thresholds), [np.nan] * shape[0])[: shape[0]]
        if name == "decisions":
            return np.append(regions.decisions, [-1.0] * shape[0])[: shape[0]]
        return _floats(self.outcome.results[name])

    def draws(
        self, random: np.random.Generator, count: int, most_numbers: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """Observations under each hypothesis, with the exact probability of each action."""
        yield from ()


class _Scalars(Reference):
    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.classifier, self.samples = Classifier(solution), int(self.model.samples.value)
        if self.samples > MOST_SAMPLES:
            raise UnsupportedError(f"--verify takes up to {MOST_SAMPLES:,} samples a decision")

    def _drawn(
        self, random: np.random.Generator, truth: int, count: int, spread: float = 1
    ) -> Floats:
        law = self.model.laws[truth]
        location, scale = _floats(law.location, law.scale)
        shape = (count, self.samples) if self.samples > 1 else (count,)
        return location + spread * scale * random.standard_normal(shape)

    def points(self, random: np.random.Generator) -> Floats:
        truths = range(len(self.model.laws))
        ordinary = [self._drawn(random, j, 10, spread) for j in truths for spread in (1, 10)]
        if self.samples == 1:
            edges = _with_neighbours(_floats(*self.outcome.regions.thresholds))
            return np.concatenate([*ordinary, edges[np.isfinite(edges)]])
        return np.concatenate(ordinary)

    def borderline(self, points: Floats, halvings: int) -> Floats:
        """Pairs of rows that get different actions, brought together by bisection."""
        actions = self.classifier.predict(points)
        changes = np.flatnonzero(actions[1:] != actions[:-1])[:3]
        if points.ndim == 1 or points[0].size > 100 or not len(changes):
            return points[:0]
        left, right = points[changes], points[changes + 1]
        for _ in range(halvings):
            middle = (left + right) / 2
            stays = (self.classifier.predict(middle) == actions[changes])[:, None]
            left, right = np.where(stays, middle, left), np.where(stays, right, middle)
        return np.concatenate([left, right])

    def at(self, name: str, points: Floats) -> Floats:
        method = {"decide": "predict", "llr": "llr", "posterior": "predict_proba"}[name]
        return np.asarray(getattr(self.classifier, method)(points), float)

    def draws(
        self, random: np.random.Generator, count: int, most_numbers: int
    ) -> Iterator[tuple[Floats, Floats]]:
        count = min(count, most_numbers // (self.samples * len(self.model.laws)))
        for truth, law in enumerate(self.model.laws):
            location, scale = _floats(law.location, law.scale)
            if count and np.spacing(abs(location)) < 1e-5 * scale:  # else floats are too coarse
                rates = _floats(*(row[truth] for row in self.outcome.confusion))
                yield self._drawn(random, truth, count), rates


def reference_for(solution: Solution) -> Reference:
    return _Scalars(solution) if solution._model.laws else Reference(solution)
