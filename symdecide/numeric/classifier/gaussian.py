"""The rule for Gaussian scalars, as a numeric classifier."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from symdecide.errors import InputError
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula, X, ln, total
from symdecide.numeric.arrays import (
    EPSILON,
    Floats,
    Numbers,
    as_array,
    exact_number,
    holds_floats_exactly,
    unwrapped,
)
from symdecide.numeric.evaluation import Evaluator, float_value
from symdecide.numeric.thresholding import FloatRule, Labels
from symdecide.problems.model import Model
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.detector import Outcome
from symdecide.theory.engines.gaussian.llr import log_ratio
from symdecide.theory.questions.observation import decision_at


class ScalarClassifier:
    """The exact rule's decision for every number. With n samples, the last axis holds them."""

    def __init__(self, model: Model, outcome: Outcome) -> None:
        self._laws, self._priors, self._count = model.laws, model.priors, int(model.samples.value)
        self._regions, self._summand = outcome.regions, outcome.statistic.summand
        self._rule = FloatRule(outcome.regions)
        self._ratios: dict[tuple[int, int], Evaluator] = {}

    def predict(self, x: Any) -> Any:
        array = as_array(x, "x")
        if self._summand is None and (holds_floats_exactly(array) or _are_small_integers(array)):
            return unwrapped(self._rule.predict(array))
        rows, shape = self._rows(array)
        return unwrapped(self._predict_rows(rows).reshape(shape))

    def llr(self, x: Any) -> Any:
        rows, shape = self._rows(x)
        return unwrapped(self._ratio(1, 0, rows, floor=1e-320).reshape(shape))

    def predict_proba(self, x: Any) -> Floats:
        rows, shape = self._rows(x)
        possible = [j for j, prior in enumerate(self._priors) if Facts().sign(prior.value)]
        odds = {(j, j): np.zeros(len(rows.floats) // self._count) for j in possible}
        for j, k in ((j, k) for j in possible for k in possible if j < k):
            prior_odds = float_value(ln(self._priors[k] / self._priors[j]).value)
            odds[k, j] = self._ratio(k, j, rows, floor=1e-13) + prior_odds
            odds[j, k] = -odds[k, j]
        posteriors = np.zeros((len(rows.floats) // self._count, len(self._laws)))
        for j in possible:
            against = np.clip([odds[k, j] for k in possible], -1e4, 1e4)
            posteriors[:, j] = np.exp(-logsumexp(against, axis=0))
        return posteriors.reshape((*shape, len(self._laws)))

    def _rows(self, x: Any) -> tuple[Numbers, tuple[int, ...]]:
        """The samples in one flat array, and the shape of the result."""
        rows, shape = Numbers.of(x, "x").rows(self._count)
        return rows.broadcast(rows.floats.shape), shape

    def _ratio(self, top: int, bottom: int, rows: Numbers, floor: float) -> Floats:
        if (top, bottom) not in self._ratios:
            self._ratios[top, bottom] = Evaluator(log_ratio(self._laws, top, bottom))
        each = self._ratios[top, bottom]({"x": rows}, len(rows.floats), floor)
        with np.errstate(invalid="ignore", over="ignore"):
            sums = each.reshape(-1, self._count).sum(axis=1)
        if np.isnan(sums).any():
            raise InputError("x holds samples so far out that their evidence is infinite both ways")
        return sums

    @cached_property
    def _statistic(self) -> Evaluator:
        return Evaluator(self._summand or X)

    def _predict_rows(self, rows: Numbers) -> Labels:
        """Decide in floats, and exactly wherever rounding could have crossed a threshold."""
        terms, errors = (
            a.reshape(-1, self._count)
            for a in self._statistic.estimates({"x": rows}, len(rows.floats))
        )
        with np.errstate(invalid="ignore", over="ignore"):
            values = terms.sum(axis=1)
            doubt = errors.sum(axis=1) + 2 * self._count * EPSILON * abs(terms).sum(axis=1)
            is_clear = np.isfinite(values + doubt)
            for cut in self._rule.cuts:
                is_clear &= abs(values - cut) > doubt + 2 * abs(np.spacing(cut))
        labels = self._rule.predict(np.where(is_clear, values, 0.0))
        originals = rows.originals.reshape(-1, self._count)
        for index in np.flatnonzero(~is_clear):
            decision = decision_at(Facts(), self._regions, self._exact_statistic(originals[index]))
            assert decision is not None
            labels[index] = decision
        return labels

    def _exact_statistic(self, samples: NDArray[Any]) -> Formula:
        summand = self._summand or X
        if summand.value.diff(X.value, 2) == 0 and np.inf in samples and -np.inf in samples:
            raise InputError("x holds both inf and -inf, whose sum is undefined. Remove them.")
        return total([summand.substitute({X: number(exact_number(x))}) for x in samples])


def _are_small_integers(array: NDArray[Any]) -> bool:
    return (
        array.dtype.kind in "iu"
        and max(-int(array.min(initial=0)), int(array.max(initial=0))) < 2**53
    )
