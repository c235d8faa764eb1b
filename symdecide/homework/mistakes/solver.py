"""The problem solved again in floats, at one point, with one step broken."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy as sp

from symdecide.analysis.roots import degree_bound
from symdecide.families.normal import Gaussian
from symdecide.families.vector import vector_laws
from symdecide.homework.evaluation.context import RATIO
from symdecide.homework.evaluation.instance import Scene
from symdecide.homework.evaluation.partitions import (
    derandomised,
    quadratic_roots,
    right_zone,
    scanned,
    zone_between,
)
from symdecide.homework.evaluation.values import EXACTLY, Habit, compiled
from symdecide.homework.mistakes.misreading import twin_of
from symdecide.homework.mistakes.mistake import NO_SLIP, Bell, Slip, Stakes, relative, require
from symdecide.problems.model import Model
from symdecide.theory.criteria.minimax import Minimax
from symdecide.theory.criteria.risk import RiskCriterion
from symdecide.theory.labels import RATE_CELLS
from symdecide.theory.partition import RANDOM, NumericRule


def replay_of(scene: Scene) -> "Replay":
    if "replay" not in scene.cache:
        scene.cache["replay"] = Replay(scene)
    return scene.cache["replay"]


class Replay:
    """Each method raises one of FLOAT_ERRORS where the slip makes no sense."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.model, self.laws = scene, scene.setting.model, scene.laws
        self.criterion = scene.setting.criterion
        self.is_by_risk = isinstance(self.criterion, RiskCriterion)
        self.samples = scene.rough(self.model.samples)
        self._zones: dict[Slip, NumericRule] = {}
        self._faithful: dict[Callable[[Slip], NumericRule], bool] = {}

    @cached_property
    def true_zone(self) -> NumericRule:
        zone = right_zone(self.scene).map(float)
        return replace(zone, randomisation=zone.randomisation and float(zone.randomisation))

    @cached_property
    def kind(self) -> str:
        laws = self.model.laws
        if vector_laws(laws) or all(isinstance(law, Gaussian) for law in laws):
            return "gaussian"
        return "discrete" if laws[0].is_discrete else "continuous"

    def of_law(self, truth: int, method: str, place: float, habit: Habit = EXACTLY) -> float:
        require(self.laws)
        return self.scene.of_law(self.laws[truth], method, place, habit)

    def _tail(self, truth: int, method: str, place: Any, habit: Habit) -> float:
        """A Gaussian tail is rounded within Q; the other families have tables of their own."""
        tail = self.of_law(truth, method, float(place), habit)
        is_listed = habit.tail and self.kind != "gaussian"
        is_shown = min(tail, 1 - tail) > 10 ** (1 - (habit.tail or 0))
        return round(tail, habit.tail) if is_listed and is_shown else tail

    def _twin(self, change: Callable[[Model], Model]) -> "Replay":
        return replay_of(twin_of(self.scene, change))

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
        require(self.is_by_risk)
        stakes = self.scoring if self.criterion.weighs_costs else self.scoring.zero_one()
        if not (self.criterion.weighs_priors or slip.uses_priors):
            stakes = stakes.equally_likely()
        return slip.stakes(stakes) if slip.stakes else stakes

    def bells(self, change: Callable[[Bell], Bell] | None = None) -> list[Bell]:
        laws = self.scene.setting.laws
        require(laws and all(isinstance(law, Gaussian) for law in laws))
        measures = list(map(self.scene.measure, laws))
        bells = [
            Bell(mean, sd, self.samples, other, measures[0][0])
            for (mean, sd), (_, other) in zip(measures, measures[::-1], strict=True)
        ]
        return list(map(change, bells)) if change else bells

    def level(self, slip: Slip) -> float:
        if self.is_by_risk:
            level = self.stakes(slip).level()
        elif slip.misread:
            twin = self._twin(slip.misread).scene
            level = twin.rough(twin.setting.outcome.results["gamma"])
        else:
            require(not slip.stakes and self.true_zone.thresholds)
            zone = self.zone(slip) if slip.alpha or slip.design else self.true_zone
            level = self.ratio(slip)({self.scene.setting.variable: zone.thresholds[-1]})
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
        if slip.misread:
            return self._twin(slip.misread).ratio(NO_SLIP)
        whole, bare = map(compiled, self._ratio_parts)
        variable = self.scene.setting.variable
        observed = self._ratio_parts[0].free_symbols & set(self.scene.setting.data)
        bells = self.bells(slip.design) if slip.design else None

        def ratio(data: dict[sp.Symbol, float]) -> float:
            require(data.keys() >= observed)
            if bells:
                require(variable in data)
                return bells[1].logpdf(data[variable]) - bells[0].logpdf(data[variable])
            if slip.shift:
                data = data | {variable: slip.shift(self) + data[variable]}
            value = whole(self._floats | data, EXACTLY)
            if slip.drops_constant:
                return value - whole(self._floats | dict.fromkeys(data, 0.0), EXACTLY)
            if slip.ratio is None:
                return value
            return slip.ratio(value, value - bare(self._floats | data, EXACTLY), self.samples)

        return ratio

    def zone(self, slip: Slip) -> NumericRule:
        if slip not in self._zones:
            require(self.scene.setting.is_plain)
            zone = self.true_zone
            if slip.stakes and self.is_by_risk:
                require(self.stakes(slip) != self.stakes(NO_SLIP))
            if slip.misread:
                zone = self._twin(slip.misread).true_zone
            elif slip.alpha or (slip.design and self.model.alpha):
                zone = self._for_level(slip)
            elif slip.stakes and isinstance(self.criterion, Minimax):
                zone = self._equalised(slip.stakes(self.scoring).costs)
            elif slip.stakes or slip.level or slip.ratio or slip.design or slip.ties:
                is_test = self.kind == "gaussian" or slip.level or slip.ratio
                solve = self._ratio_test if is_test and self.model.is_binary else self._least_cost
                require(self._is_faithful(solve))
                zone = solve(slip)
            self._zones[slip] = slip.zone(self, zone) if slip.zone else zone
        return self._zones[slip]

    def _is_faithful(self, solve: Callable[[Slip], NumericRule]) -> bool:
        """Whether a method finds the right rule with no slip. A scan can miss a narrow piece."""
        if solve not in self._faithful:
            own, right = solve(NO_SLIP), self.true_zone
            gaps = (abs(a - b) for a, b in zip(own.thresholds, right.thresholds, strict=False))
            is_close = max(gaps, default=0) <= 1e-6 * self.scene.scale
            self._faithful[solve] = own.decisions == right.decisions and is_close
        return self._faithful[solve]

    def _ratio_test(self, slip: Slip) -> NumericRule:
        self.stakes(slip)
        variable, ratio, level = self.scene.setting.variable, self.ratio(slip), self.level(slip)

        def margin(place: Any) -> float:
            return ratio({variable: float(place)}) - level

        def decide(place: Any) -> int:
            return int(margin(place) > 0)

        if degree_bound(self._ratio_parts[0], variable) <= 2:
            roots = quadratic_roots(self.scene, margin)
            centre, scale = self.scene.measures[0]
            cuts = [float(root) for root in roots if abs(root - centre) < 1e7 * scale]
            return zone_between(self.scene, cuts, decide).map(float)
        return self._scanned(decide)

    def _scanned(self, decide: Callable[[float], int]) -> NumericRule:
        cuts = scanned(self.scene, decide)
        return zone_between(self.scene, cuts, lambda place: decide(float(place))).map(float)

    def _least_cost(self, slip: Slip) -> NumericRule:
        require(self.laws and not (slip.level or slip.ratio))
        stakes, bells = self.stakes(slip), self.bells(slip.design) if slip.design else None
        tied = -(self.model.ties != slip.ties)

        def decide(place: float) -> int:
            if bells:
                return stakes.best(relative([bell.logpdf(place) for bell in bells]))[tied]
            logs = [self.scene.log_density(law, place) for law in self.laws]
            if max(logs) == -math.inf:
                return derandomised(self.true_zone).decision_at(place)
            return stakes.best(relative(logs), 1e-13)[tied]

        return self._scanned(decide)

    def _equalised(self, costs: Sequence[Sequence[float]]) -> NumericRule:
        """The threshold at which the expected cost is the same under both hypotheses."""
        require(len(self.true_zone.thresholds) == 1)

        def is_null_dearer(cut: float) -> int:
            table = self.confusion(replace(self.true_zone, thresholds=(cut,)), NO_SLIP, EXACTLY)
            null, other = (sum(costs[i][j] * table[i][j] for i in range(2)) for j in range(2))
            return int(null > other)

        self.bells()
        (cut,) = scanned(self.scene, is_null_dearer)
        return replace(self.true_zone, thresholds=(cut,))

    def _for_level(self, slip: Slip) -> NumericRule:
        """The Neyman-Pearson region, with another level or another law under H0."""
        require(self.model.alpha and self.true_zone.thresholds and not self.true_zone.randomisation)
        zone = self.true_zone
        if slip.design:
            return _rescaled(zone, self.bells()[0], self.bells(slip.design)[0])
        assert slip.alpha and self.model.alpha is not None
        alpha = slip.alpha(self.scene.rough(self.model.alpha))
        require(0 < alpha < 1)
        if len(zone.thresholds) == 1:
            method = "exceeded_with" if zone.decisions[-1] else "undercut_with"
            return replace(zone, thresholds=(self.of_law(0, method, alpha),))
        mean, sd, *_ = self.bells()[0]
        require(math.isclose(sum(zone.thresholds) / 2, mean, abs_tol=1e-9 * sd))
        upper = self.of_law(0, "exceeded_with", (alpha if zone.decisions[0] else 1 - alpha) / 2)
        return replace(zone, thresholds=(2 * mean - upper, upper))

    def confusion(self, zone: NumericRule, slip: Slip, habit: Habit) -> list[list[float]]:
        require(self.laws)
        table = [[0.0] * len(self.laws) for _ in self.model.costs]
        source = self._twin(slip.mistailed) if slip.mistailed else self
        for truth in range(len(self.laws)):
            seen = zone
            if slip.tails:  # the cuts move, so that the right law gives the wrong law's tails
                seen = _rescaled(zone, self.bells(slip.tails)[truth], self.bells()[truth])
            for low, high, action, _ in seen.regions():
                if slip.mass and (low, high) != (None, None):
                    mass = slip.mass(self, truth, low, high)
                else:
                    mass = source.mass(truth, low, high, habit)
                rho = zone.randomisation
                shares = {1: rho, 0: 1 - rho} if action == RANDOM else {action: 1}
                for taken, share in shares.items():
                    table[taken][truth] += float(share) * mass
        return table

    def mass(self, truth: int, low: Any, high: Any, habit: Habit = EXACTLY) -> float:
        if low is None:
            return 1.0 if high is None else self._tail(truth, "below", high, habit)
        if high is None:
            return self._tail(truth, "above", low, habit)
        if high < self.scene.measures[truth][0]:
            return self.mass(truth, None, high, habit) - self.mass(truth, None, low, habit)
        return self.mass(truth, low, None, habit) - self.mass(truth, high, None, habit)

    def null_mass(self, decision: int, habit: Habit = EXACTLY) -> float:
        """How often the right rule comes to this decision, or to a toss, under H0."""
        spans = self.true_zone.regions()
        return sum(self.mass(0, low, high, habit) for low, high, d, _ in spans if d == decision)

    def rate(
        self, quantity: str, zone: NumericRule, slip: Slip = NO_SLIP, habit: Habit = EXACTLY
    ) -> float:
        table = self.confusion(zone, slip, habit)
        if quantity in RATE_CELLS:
            return table[RATE_CELLS[quantity][0]][RATE_CELLS[quantity][1]]
        stakes = self.scoring
        if quantity == "p_error":
            size = len(self.laws)
            costs = [[float(j != i < size) for j in range(size)] for i in range(len(table))]
            stakes = stakes._replace(costs=costs)
        priors, weighted = slip.weights(stakes) if slip.weights else stakes
        cells = ((i, j, cell) for i, row in enumerate(table) for j, cell in enumerate(row))
        return sum(priors[j] * weighted[i][j] * cell for i, j, cell in cells)

    def curve(self, quantity: str, slip: Slip, habit: Habit) -> float:
        """The area or the equal error rate of two Gaussians with one variance."""
        (a, b), (right, other) = self.bells(slip.tails), self.bells()
        require(math.isclose(right.sd, other.sd))
        gap = abs(b.mean - a.mean) / a.sd
        z = -gap / math.sqrt(2) if quantity == "auc" else gap / 2
        law = self.scene.setting.laws[0]
        return self.scene.of_law(law, "above", right.mean + z * right.sd, habit)


def _rescaled(zone: NumericRule, source: Bell, target: Bell) -> NumericRule:
    """With each cut as many standard deviations out in the target as it was in the source."""
    return zone.map(lambda cut: target.mean + (cut - source.mean) * target.sd / source.sd)
