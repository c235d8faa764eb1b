"""The problem solved again in floats, at one point, with one step broken."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import sympy as sp

from symdecide.families.base import Law
from symdecide.families.normal import Gaussian
from symdecide.formula.tree import Formula, Symbol
from symdecide.homework.scenes.scene import RATIO, Scene
from symdecide.homework.scenes.values import EXACTLY, Habit, compiled
from symdecide.homework.scenes.zones import Zone, quadratic_roots, scanned, zone_between
from symdecide.reading.degrees import degree_bound

_PLACE = Symbol("_place")

Table = Sequence[Sequence[float]]


class NotApplicableError(ValueError):
    """A slip cannot be made in this problem."""


def require(is_true: object) -> None:
    if not is_true:
        raise NotApplicableError


class Stakes(NamedTuple):
    priors: Sequence[float]
    costs: Table  # costs[decision][truth]

    def level(self) -> float:
        (c00, c01), (c10, c11) = self.costs
        return math.log(self.priors[0] * (c10 - c00) / (self.priors[1] * (c01 - c11)))

    def equally_likely(self) -> "Stakes":
        return self._replace(priors=[1 / len(self.priors)] * len(self.priors))

    def zero_one(self) -> "Stakes":
        require(len(self.costs) == len(self.priors))
        size = range(len(self.priors))
        return self._replace(costs=[[float(i != j) for j in size] for i in size])


class Bell(NamedTuple):
    """A Gaussian statistic under one hypothesis, beside what a slip might confuse it with."""

    mean: float
    sd: float
    samples: float
    other_sd: float
    null_mean: float


@dataclass(frozen=True)
class Slip:
    """The name of a mistake, and what it does to each step that it breaks."""

    name: str
    stakes: Callable[[Stakes], Stakes] | None = None  # as the rule sees them
    level: Callable[[float], float] | None = None
    alpha: Callable[[float], float] | None = None
    ratio: Callable[[float, float, float], float] | None = None  # of L, its log term, and n
    drops_constant: bool = False  # of the ratio
    design: Callable[[Bell], Bell] | None = None  # the laws as the rule sees them
    zone: Callable[["Replay", Zone], Zone] | None = None
    tails: Callable[[Bell], Bell] | None = None  # the laws as the error rates see them
    weights: Callable[[Stakes], Stakes] | None = None  # as the error and the risk see them
    result: Callable[[float, Callable[[str], float]], float] | None = None
    only: tuple[str, ...] = ()  # the quantities, if it does not bear on all that it changes


NO_SLIP = Slip("")


@lru_cache(maxsize=256)
def _formula(law: Law, method: str) -> sp.Expr:
    formula: Formula = getattr(law, method)(_PLACE)
    return formula.value


class Replay:
    """Each method raises one of FLOAT_ERRORS where the slip makes no sense."""

    def __init__(self, scene: Scene, true_zone: Zone) -> None:
        self.scene, self.model = scene, scene.setting.model
        self.laws, self.true_zone = scene.setting.statistic.laws, true_zone.moved(float)
        self.samples = scene.rough(self.model.samples)
        self._zones: dict[Slip, Zone] = {}

    def of_law(self, truth: int, method: str, place: float, habit: Habit = EXACTLY) -> float:
        expression = _formula(self.laws[truth], method)
        return compiled(expression)(self._floats | {_PLACE.value: place}, habit)

    @cached_property
    def _floats(self) -> dict[sp.Symbol, float]:
        return self.scene.floats(sp.Tuple(*self.scene.setting.outcome.facts.definitions))

    @cached_property
    def scoring(self) -> Stakes:
        rough = self.scene.rough
        costs = [[rough(cost) for cost in row] for row in self.model.costs]
        return Stakes([rough(prior) for prior in self.model.priors], costs)

    def stakes(self, slip: Slip) -> Stakes:
        """The priors and the costs that the rule goes by."""
        require(self.model.rule in ("ml", "map", "bayes"))
        stakes = self.scoring if self.model.rule == "bayes" else self.scoring.zero_one()
        if self.model.rule == "ml" and slip.name != "priors-used":
            stakes = stakes.equally_likely()
        return slip.stakes(stakes) if slip.stakes else stakes

    def bells(self, change: Callable[[Bell], Bell] | None = None) -> list[Bell]:
        require(self.laws and all(isinstance(law, Gaussian) for law in self.laws))
        measures = self.scene.measures
        bells = [
            Bell(mean, sd, self.samples, other, measures[0][0])
            for (mean, sd), (_, other) in zip(measures, measures[::-1], strict=True)
        ]
        return list(map(change, bells)) if change else bells

    def level(self, slip: Slip) -> float:
        if self.model.rule in ("ml", "map", "bayes"):
            level = self.stakes(slip).level()
        else:
            require(not slip.stakes and self.true_zone.cuts)
            cuts = self.zone(slip).cuts if slip.alpha or slip.design else self.true_zone.cuts
            level = self.ratio(slip)({self.scene.setting.variable: cuts[-1]})
        return slip.level(level) if slip.level else level

    @cached_property
    def _ratio_parts(self) -> tuple[sp.Expr, sp.Expr]:
        """The ratio, and the ratio without the logarithms of the parameters."""
        setting = self.scene.setting
        require(RATIO in setting.meanings)
        ratio = setting.meanings[RATIO]
        constants = [log for log in ratio.atoms(sp.log) if not log.has(*setting.data)]
        return ratio, ratio.xreplace(dict.fromkeys(constants, sp.S.Zero))

    def ratio(self, slip: Slip) -> Callable[[dict[sp.Symbol, float]], float]:
        whole, bare = map(compiled, self._ratio_parts)
        bells = self.bells(slip.design) if slip.design else None

        def ratio(data: dict[sp.Symbol, float]) -> float:
            require(data.keys() >= set(self.scene.setting.data))
            if bells:
                x = data[self.scene.setting.variable]
                return _log_density(bells[1], x) - _log_density(bells[0], x)
            value = whole(self._floats | data, EXACTLY)
            if slip.drops_constant:
                return value - whole(self._floats | dict.fromkeys(data, 0.0), EXACTLY)
            if slip.ratio is None:
                return value
            return slip.ratio(value, value - bare(self._floats | data, EXACTLY), self.samples)

        return ratio

    def zone(self, slip: Slip) -> Zone:
        if slip not in self._zones:
            require(self.scene.setting.is_plain)
            zone = self.true_zone
            if slip.alpha or (slip.design and self.model.rule == "np"):
                zone = self._for_level(slip)
            elif slip.stakes and self.model.rule == "minimax":
                zone = self._equalised(slip.stakes(self.scoring).costs)
            elif slip.stakes or slip.level or slip.ratio or slip.design:
                zone = self._ratio_test(slip) if self.model.is_binary else self._least_cost(slip)
            self._zones[slip] = slip.zone(self, zone) if slip.zone else zone
        return self._zones[slip]

    def _ratio_test(self, slip: Slip) -> Zone:
        self.stakes(slip)
        variable, ratio, level = self.scene.setting.variable, self.ratio(slip), self.level(slip)

        def margin(place: Any) -> float:
            return ratio({variable: float(place)}) - level

        def decide(place: Any) -> int:
            return int(margin(place) > 0)

        if degree_bound(self._ratio_parts[0], variable) <= 2:
            roots = quadratic_roots(self.scene, margin)
            cuts = [
                float(r) for r in roots if abs(r - self.scene.measures[0][0]) < 1e7 * self._span
            ]
        else:
            cuts = scanned(self.scene, decide)
        return zone_between(self.scene, cuts, decide).moved(float)

    @property
    def _span(self) -> float:
        return self.scene.measures[0][1]

    def _least_cost(self, slip: Slip) -> Zone:
        require(not (slip.level or slip.ratio))
        (priors, costs), bells = self.stakes(slip), self.bells(slip.design)

        def decide(place: Any) -> int:
            logs = [_log_density(bell, float(place)) for bell in bells]
            joint = [p * math.exp(log - max(logs)) for p, log in zip(priors, logs, strict=True)]
            losses = [sum(c * j for c, j in zip(row, joint, strict=True)) for row in costs]
            return losses.index(min(losses))

        return zone_between(self.scene, scanned(self.scene, decide), decide)

    def _equalised(self, costs: Table) -> Zone:
        """The threshold at which the expected cost is the same under both hypotheses."""
        require(len(self.true_zone.cuts) == 1)

        def is_null_dearer(cut: float) -> int:
            table = self.confusion(self.true_zone._replace(cuts=(cut,)), NO_SLIP, EXACTLY)
            null, other = (sum(costs[i][j] * table[i][j] for i in range(2)) for j in range(2))
            return int(null > other)

        self.bells()
        (cut,) = scanned(self.scene, is_null_dearer)
        return self.true_zone._replace(cuts=(cut,))

    def _for_level(self, slip: Slip) -> Zone:
        """The Neyman-Pearson region, with another level or another law under H0."""
        require(self.model.rule == "np" and self.true_zone.cuts)
        zone = self.true_zone
        if slip.design:
            right, wrong = self.bells()[0], self.bells(slip.design)[0]
            return zone.moved(lambda t: wrong.mean + (t - right.mean) * wrong.sd / right.sd)
        assert slip.alpha and self.model.alpha is not None
        alpha = slip.alpha(self.scene.rough(self.model.alpha))
        require(0 < alpha < 1)
        if len(zone.cuts) == 1:
            method = "exceeded_with" if zone.decisions[-1] else "undercut_with"
            return zone._replace(cuts=(self.of_law(0, method, alpha),))
        mean, sd, *_ = self.bells()[0]
        require(math.isclose(sum(zone.cuts) / 2, mean, abs_tol=1e-9 * sd))
        upper = self.of_law(0, "exceeded_with", (alpha if zone.decisions[0] else 1 - alpha) / 2)
        return zone._replace(cuts=(2 * mean - upper, upper))

    def confusion(self, zone: Zone, slip: Slip, habit: Habit) -> list[list[float]]:
        table = [[0.0] * len(self.laws) for _ in self.model.costs]
        for truth in range(len(self.laws)):
            cuts = zone.cuts
            if slip.tails:  # the cuts move, so that the right law gives the wrong law's tails
                right, wrong = self.bells()[truth], self.bells(slip.tails)[truth]
                cuts = tuple(right.mean + (t - wrong.mean) * right.sd / wrong.sd for t in cuts)
            spans = pairwise((None, *cuts, None))
            for (low, high), action in zip(spans, zone.decisions, strict=True):
                table[action][truth] += self.mass(truth, low, high, habit)
        return table

    def mass(self, truth: int, low: Any, high: Any, habit: Habit = EXACTLY) -> float:
        if low is None:
            return 1.0 if high is None else self.of_law(truth, "below", float(high), habit)
        if high is None:
            return self.of_law(truth, "above", float(low), habit)
        if high < self.scene.measures[truth][0]:
            return self.mass(truth, None, high, habit) - self.mass(truth, None, low, habit)
        return self.mass(truth, low, None, habit) - self.mass(truth, high, None, habit)

    def rate(
        self, quantity: str, zone: Zone, slip: Slip = NO_SLIP, habit: Habit = EXACTLY
    ) -> float:
        table = self.confusion(zone, slip, habit)
        if quantity in _CELLS:
            return table[_CELLS[quantity][0]][_CELLS[quantity][1]]
        stakes = self.scoring
        if quantity == "p_error":
            size = len(self.laws)
            costs = [[float(j != i < size) for j in range(size)] for i in range(len(table))]
            stakes = stakes._replace(costs=costs)
        priors, weighted = slip.weights(stakes) if slip.weights else stakes
        return sum(
            priors[j] * weighted[i][j] * cell
            for i, row in enumerate(table)
            for j, cell in enumerate(row)
        )

    def curve(self, quantity: str, slip: Slip, habit: Habit) -> float:
        """The area or the equal error rate of two Gaussians with one variance."""
        (a, b), (right, other) = self.bells(slip.tails), self.bells()
        require(math.isclose(right.sd, other.sd))
        gap = abs(b.mean - a.mean) / a.sd
        z = -gap / math.sqrt(2) if quantity == "auc" else gap / 2
        return self.of_law(0, "above", right.mean + z * right.sd, habit)


_CELLS = {"p_fa": (1, 0), "p_md": (0, 1), "p_d": (1, 1)}


def _log_density(bell: Bell, x: float) -> float:
    return -(((x - bell.mean) / bell.sd) ** 2) / 2 - math.log(bell.sd)
