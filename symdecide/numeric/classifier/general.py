"""The rule for any families, as a numeric classifier."""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import softmax

from symdecide.errors import InputError, quoted
from symdecide.families.independent import variables_of
from symdecide.formula.floats import float_of, on_floats
from symdecide.formula.tidy import number
from symdecide.formula.tree import Formula, mapped
from symdecide.numeric.arrays import EPSILON, Floats, Numbers, exact_number, unwrapped
from symdecide.numeric.likelihoods import log_likelihoods, within_range
from symdecide.numeric.supports import can_occur, density_edges, holds_in_floats
from symdecide.numeric.thresholding import FloatRule, Labels, between_entries, float_cut
from symdecide.problems.model import Model
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.criteria.classes import loss_weights
from symdecide.theory.detector import Outcome
from symdecide.theory.engines.general.numerical.estimates import TIE
from symdecide.theory.engines.general.numerical.qmc import best_actions
from symdecide.theory.questions.observation import decision_at, statistic_at

WEIGHLESS = ", or is too far out to weigh them, or a density there is infinite"


def is_randomised(outcome: Outcome) -> bool:
    return bool(outcome.regions.coins) or "randomisation" in outcome.results


def _require_possible(rows: Floats, is_possible: Any, otherwise: str = "") -> None:
    if not is_possible.all():
        first = rows[np.argmin(is_possible)].squeeze().tolist()
        raise InputError(f"x = {quoted(first)} cannot occur under any hypothesis{otherwise}")


def _coin_edge(end: Formula, is_low: bool) -> float:
    return float_of(end) if end.value.is_infinite else float_cut(end.value, is_low)


class GeneralClassifier:
    """The last axis holds the samples or the components, where there are several.

    A randomised rule tosses its own coins, from the seed, unless it is given them.
    """

    def __init__(self, model: Model, outcome: Outcome, seed: int | None = 0) -> None:
        self._outcome, self._model = outcome, model
        self._random = np.random.default_rng(seed)
        self._laws, self._support = within_range(model.laws), can_occur(model.laws)
        self._shape = int(self._model.samples.value), self._model.laws[0].dimension
        statistic, edges = outcome.statistic, density_edges(model, outcome.statistic)

        def in_floats(cut: Formula) -> Formula:
            """The float 0.1 stands for a table's value 1/10, or for such an end of a support."""
            is_met = (statistic.is_discrete or cut.value in edges) and not cut.value.is_infinite
            return number(Fraction(float_of(cut))) if is_met else cut

        regions = mapped(between_entries(statistic, outcome.regions), in_floats)
        self._rule = FloatRule(regions) if statistic.laws else None
        self._coins = [
            (_coin_edge(coin.low, True), _coin_edge(coin.high, False), float_of(coin.chance))
            for coin in regions.coins
        ]

    def _rows(self, x: Any) -> tuple[Numbers, tuple[int, ...]]:
        """Indexed by observation, sample and component, and the shape of the result."""
        return Numbers.of(x, "x").rows(*self._shape)

    def log_likelihoods(self, rows: Floats) -> Floats:
        return log_likelihoods(self._laws, rows)

    def _evidence(self, rows: Floats, priors: Floats | float = 1.0) -> Floats:
        with np.errstate(divide="ignore"):
            logarithms = self.log_likelihoods(rows) + np.log(priors)
        _require_possible(rows, np.isfinite(logarithms.max(axis=-1)), WEIGHLESS)
        return logarithms

    def _components(self, rows: Floats) -> dict[Formula, Floats]:
        return dict(zip(variables_of(self._model.laws[0]), np.moveaxis(rows, -1, 0), strict=True))

    def llr(self, x: Any) -> Any:
        rows, shape = self._rows(x)
        return unwrapped(np.diff(self._evidence(rows.floats), axis=-1).reshape(shape))

    def predict_proba(self, x: Any) -> Floats:
        rows, shape = self._rows(x)
        priors = np.array([float_of(prior) for prior in self._model.priors])
        return softmax(self._evidence(rows.floats, priors), axis=-1).reshape((*shape, len(priors)))

    def predict(self, x: Any, coins: Floats | None = None) -> Any:
        """`coins` holds a uniform number for each observation."""
        rows, shape = self._rows(x)
        if coins is None:
            size, is_tossing = len(rows.floats), is_randomised(self._outcome)
            coins = self._random.random(size) if is_tossing else np.broadcast_to(0.0, size)
        if self._rule is None:
            return unwrapped(self._by_densities(self._evidence(rows.floats), coins).reshape(shape))
        return unwrapped(self._by_statistic(self._rule, rows, coins).reshape(shape))

    def _by_statistic(self, rule: FloatRule, rows: Numbers, coins: Floats) -> Labels:
        statistic = self._outcome.statistic
        if statistic.entries and statistic.summand is not None:
            self._evidence(rows.floats)  # an impossible observation has no entry
        elif self._support and self._shape != (1, 1):
            is_inside = holds_in_floats(self._support, self._components(rows.floats))
            _require_possible(rows.floats, is_inside.all(axis=1))
        values, doubt = self._statistic(rows)
        if self._shape != (1, 1) and np.isnan(values).any():
            raise InputError("x holds numbers so far out that their sum is infinite both ways")
        labels = rule.predict(values)
        for cut in rule.cuts if np.any(doubt) else ():
            for index in np.flatnonzero(
                (doubt > 0) & (abs(values - cut) <= doubt + abs(np.spacing(cut)))
            ):
                exact = [number(exact_number(item)) for item in rows.originals[index].flat]
                place = statistic_at(statistic, exact)
                labels[index] = decision_at(Facts(), self._outcome.regions, place) or 0
        for low, high, chance in self._coins:
            is_tossed = (low < values) & (values <= high)
            labels[is_tossed] = coins[is_tossed] < chance
        return labels

    def _statistic(self, rows: Numbers) -> tuple[Floats, Any]:
        """Its values, and how far rounding may have moved each."""
        statistic, x = self._outcome.statistic, rows.floats
        rounding = rows.errors.sum(axis=(1, 2))
        if statistic.pooling != "sum" or statistic.summand is None:
            return (np.min if statistic.pooling == "min" else np.max)(x, axis=(1, 2)), rounding
        terms = on_floats(statistic.summand, self._components(x)) + np.zeros(x.shape[:2])
        with np.errstate(all="ignore"):
            values, sizes = terms.sum(axis=1), abs(terms).sum(axis=1) + abs(x).sum(axis=(1, 2))
        if statistic.entries:
            return values, 0.0
        is_whole = statistic.is_discrete and (terms == np.floor(terms)).all(axis=1) & (
            sizes < 2**52
        )
        doubt = rounding + 8 * x[0:1].size * EPSILON * sizes
        return values, np.where(is_whole | ~np.isfinite(values), 0.0, doubt)

    def _by_densities(self, logarithms: Floats, coins: Floats) -> Labels:
        model, results = self._model, self._outcome.results
        if model.rule not in ("np", "minimax"):
            weights = np.array([[float_of(w) for w in row] for row in loss_weights(model)])
            return best_actions(weights, logarithms, model.ties).astype(np.int8)
        ratios, level = logarithms[:, 1] - logarithms[:, 0], float_of(results["gamma"])
        chance = (
            float_of(results["randomisation"]) if "randomisation" in results else level == np.inf
        )
        is_on = np.isclose(ratios, level, rtol=TIE, atol=TIE)
        return np.where(is_on, coins < chance, ratios > level).astype(np.int8)
