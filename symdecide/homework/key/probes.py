"""Whole observations on which to try a region, each with the decisions that are best there.

They are all the possible ones where those are few. Otherwise some are drawn, and bisection between
them finds pairs that lie close to the boundary on its two sides.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from random import Random

from symdecide.analysis.roots import bisected
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.observations import DataPoint, Observer, to_decimals
from symdecide.homework.evaluation.values import Budget
from symdecide.homework.mistakes.mistake import NO_MISTAKE, Mistake, relative, require
from symdecide.homework.mistakes.solver import mistake_solver
from symdecide.theory.criteria.risk import RiskCriterion

MOST_LISTED = 5000
DRAWS, CROSSINGS = 240, 40
THINNING = 8  # where the problem has symbols, and so several instances
REACHES = (1.5, 3, 3, 8)
NEAR_LEVEL, NEAR_SHIFT = 0.05, 0.1  # in the ratio, and in the scales of a component

EITHER = frozenset((False, True))


def probes_of(instance: Instance, action: int, mistake: Mistake) -> "Probes":
    if "pool" not in instance.cache:
        instance.cache["pool"] = _Pool(instance)
    if (key := ("probes", action, mistake)) not in instance.cache:
        instance.cache[key] = Probes(instance, instance.cache["pool"], action, mistake)
    return instance.cache[key]


class _Pool:
    """The observations of an instance that every rule is tried on."""

    def __init__(self, instance: Instance) -> None:
        self.observer = observer = Observer(instance)
        self.logs = cache(observer.logs)
        self.thinning = THINNING if instance.point else 1
        sizes = [math.inf if axis is None else len(axis) for axis in observer.axes]
        self.is_complete = math.prod(sizes) <= MOST_LISTED / self.thinning
        rounds = max(2, DRAWS // (self.thinning * len(REACHES) * len(observer.laws)))
        self.drawn: list[DataPoint] = (
            list(product(*filter(None, observer.axes)))
            if self.is_complete
            else [observer.draw(law, reach) for reach in REACHES * rounds for law in observer.laws]
        )


class Probes:
    """Observations that test the region of one action, under the right rule or a mistake."""

    def __init__(self, instance: Instance, pool: _Pool, action: int, mistake: Mistake) -> None:
        self.observer, self._logs, self._thinning = pool.observer, pool.logs, pool.thinning
        self.drawn, self.is_complete, self.action = pool.drawn, pool.is_complete, action
        case, solver = instance.context.case, mistake_solver(instance)
        is_weighed = isinstance(solver.criterion, RiskCriterion) and not mistake.gamma
        self.scoring = solver.scoring(mistake) if is_weighed else None
        self.gamma, self.doubt = 0.0, 1e-9
        if mistake.gamma:
            solver.scoring(mistake)
            self.gamma = solver.gamma(mistake)
        elif not is_weighed:
            require(mistake is NO_MISTAKE)
            gamma = case.results["gamma"].value
            self.gamma = float(instance.exact(gamma))
            self.doubt += float(instance.doubt(gamma, least_size=1))
        rho = instance.regions.randomisation
        self.rho = instance.rough(rho) if rho else None  # of H1, on the ties

    def wanted(self, point: DataPoint, tolerance: float = 0) -> frozenset[bool]:
        """Whether the action is to be taken. Either will do on a tie, or where x cannot fall."""
        logs = self._logs(point)
        if max(logs) == -math.inf:
            return EITHER
        if self.scoring:
            best = self.scoring.best(relative(logs), tolerance + self.doubt)
            return frozenset(action == self.action for action in best)
        ratio = logs[1] - logs[0]
        if math.isinf(ratio):
            return frozenset([ratio > 0])
        is_tied = abs(ratio - self.gamma) <= tolerance + self.doubt
        return EITHER if is_tied else frozenset([ratio > self.gamma])

    def listed(self, budget: Budget) -> Iterator[tuple[DataPoint, frozenset[bool], float]]:
        """Each point with its decisions, and its likelihood under H0. Drawn ones come first."""
        for is_drawn in (True, False):
            with budget.paused():
                points = self.drawn if is_drawn else self.crossings
                found = [(p, self.wanted(p), math.exp(min(9, self._logs(p)[0]))) for p in points]
            yield from found

    @property
    def is_telling(self) -> bool:
        """Whether the boundary was found, or there is nothing more to try."""
        return self.is_complete or bool(self.crossings)

    @cached_property
    def is_vague(self) -> bool:
        """Whether a numeric gamma is rough, or falls on an interval where the ratio is flat."""
        if self.scoring or self.is_complete or self.rho:
            return False
        tied = (self._logs(point) for point in self.drawn if self.wanted(point) == EITHER)
        ratios = Counter(round(b - a, 9) for a, b in tied if math.isfinite(b - a))
        largest = max(ratios.values(), default=0)
        return self.doubt > NEAR_LEVEL or (self.doubt > 1e-9 and largest > 1)

    @cached_property
    def crossings(self) -> list[DataPoint]:
        """Around the edges of both decisions, which differ where an interval of ties parts them."""
        random, found = Random(1), list[tuple[int, DataPoint]]()
        count = CROSSINGS * (5 if all(self.observer.axes) else 1) // (2 * self._thinning)
        for side in () if self.is_complete else (True, False):
            inside = [point for point in self.drawn if self.wanted(point) == {side}]
            outside = [point for point in self.drawn if self.wanted(point) != {side}]
            for _ in range(count if inside and outside else 0):
                found += self._around(random.choice(inside), random.choice(outside), random)
        return [point for _, point in sorted(dict.fromkeys(found), key=lambda entry: entry[0])]

    def _around(
        self, start: DataPoint, end: DataPoint, random: Random
    ) -> Iterator[tuple[int, DataPoint]]:
        """Points on both sides of the boundary, ever closer, each with the digits that it takes."""
        axes, measures = self.observer.axes, self.observer.measures
        turns = [random.random() for _ in axes]  # so that counts change one at a time

        def at(share: float, digits: int = 12) -> DataPoint:
            point = []
            for a, b, axis, turn, (_, scale) in zip(start, end, axes, turns, measures, strict=True):
                if axis is None:
                    point.append(to_decimals(a + (b - a) * share, scale, digits))
                else:
                    i, j = (min(bisect_left(axis, value), len(axis) - 1) for value in (a, b))
                    point.append(axis[math.floor(i + (j - i) * min(max(share, 0), 1) + turn)])
            return tuple(point)

        first, steps = self.wanted(start), 12 if all(axes) else 24
        low, high = bisected(lambda share: self.wanted(at(share)) != first, 0.0, 1.0, steps)

        for digits, step in ((2, 0.03), (4, 1e-3), (8, 1e-6)):
            yield from ((digits, at(share, digits)) for share in (low - step, high + step))

    def is_near_boundary(self, point: DataPoint) -> bool:
        """Whether rounding could be forgiven for getting this point wrong."""
        if self.wanted(point, NEAR_LEVEL) == EITHER:
            return True
        for place, (centre, scale) in enumerate(self.observer.measures):
            step = NEAR_SHIFT * scale + 0.02 * abs(point[place] - centre)
            for side in (-1, 1) if self.observer.axes[place] is None else ():
                moved = (*point[:place], point[place] + side * step, *point[place + 1 :])
                if self.wanted(moved) != self.wanted(point):
                    return True
        return False
