"""A solved scalar problem in floats, on an axis that shows every class."""

from functools import cached_property
from typing import Any

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.base import Law
from symdecide.figures.extents import extent
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ONE, ZERO, Call, Formula, Symbol, spelled_out
from symdecide.numeric.arrays import Floats, Numbers
from symdecide.numeric.evaluation import Evaluator, exact_value, to_float
from symdecide.numeric.outcomes import numeric_outcome
from symdecide.theory.outcome import Statistic
from symdecide.theory.solution import Solution

UNEQUAL = 40  # widths or heights that differ by more need a logarithmic axis
_PLACE = Symbol("place")


def as_float(formula: Formula) -> float:
    value = formula.value
    return float(value) if value.is_infinite else to_float(exact_value(value))


class Scene:
    """Places are measured from `origin`, which is 0 unless floats or the eye need another."""

    height_name = "density"

    def __init__(self, solution: Solution, statistic: Statistic | None = None) -> None:
        self.model, self.outcome = solution._model, numeric_outcome(solution, "a figure")
        self.statistic = statistic or self.outcome.statistic
        if not self.statistic.laws or self.outcome.regions.coins:
            raise UnsupportedError(
                "this figure needs a rule that only cuts one statistic of known distribution. "
                "The roc, det and pr figures do not."
            )
        self._measure(has_thresholds=statistic is None or self.model.is_vector)

    def _measure(self, has_thresholds: bool) -> None:
        laws = self.statistic.laws
        ends = list(map(extent, laws))
        widths = [as_float(high - low) for low, high in ends]
        if not all(1e-150 < width < 1e150 for width in widths):
            raise UnsupportedError("a figure needs spreads between 1e-150 and 1e150: change units")
        self.narrowest = min(widths)
        self.is_stretched = max(widths) > UNEQUAL * self.narrowest
        centre = tidy(spelled_out(laws[widths.index(self.narrowest)].location))
        is_remote = abs(as_float(centre)) > 1e4 * max(widths)
        self.origin = centre if self.is_stretched or is_remote else ZERO
        self.ranges = [(self.place(low), self.place(high)) for low, high in ends]
        regions = self.outcome.regions
        self.thresholds = [self.place(t) for t in regions.thresholds if has_thresholds]
        self.low, self.high = self._limits()

    @property
    def unit(self) -> Formula:
        """The length that the decimal of a threshold must resolve."""
        return min((law.scale for law in self.statistic.laws), key=as_float)

    def place(self, formula: Formula) -> float:
        return as_float(formula - self.origin)

    def _limits(self) -> tuple[float, float]:
        """Wide enough for the classes, and for the thresholds unless they are very far out."""
        low, high = min(r[0] for r in self.ranges), max(r[1] for r in self.ranges)
        span = high - low
        if not span < 1e12 * self.narrowest and not self.is_stretched:
            raise UnsupportedError("the classes lie too far apart to be drawn on one axis")
        for cut in self.thresholds:
            if low - span / 2 < cut < high + span / 2:
                low, high = min(low, cut - span / 20), max(high, cut + span / 20)
        low, high = low - span / 50, high + span / 50
        if self.statistic.low != -INFINITY:
            edge = self.place(self.statistic.low)
            low = edge if low - span / 4 < edge else low
        return low, high

    @cached_property
    def grid(self) -> Floats:
        """Fine enough for the narrowest class, with each threshold on it."""
        parts = [np.linspace(self.low, self.high, 160), np.array(self.thresholds)]
        for low, high in self.ranges:  # a density may jump at its ends
            parts.append(np.linspace(low - (high - low) / 4, high + (high - low) / 4, 140))
            parts.append(np.add.outer([low, high], np.array([-1, 1]) * (high - low) / 500).ravel())
        if self.is_stretched:
            outwards = np.geomspace(self.narrowest / 2, self.high - self.low, 160)
            parts += [outwards, -outwards]
        grid = np.unique(np.concatenate(parts))
        grid = grid[(self.low <= grid) & (grid <= self.high)]
        return grid[grid > self.place(self.statistic.low)]  # a density may be infinite there

    def _points(self) -> Floats:
        return self.grid

    def values(self, formula: Formula, offsets: Any = 0.0) -> Floats:
        """A formula in the statistic, on the grid."""
        moved = spelled_out(formula).substitute({self.statistic.symbol: _PLACE + self.origin})
        points = self._points() + offsets
        arguments = {_PLACE.name: Numbers.of(points, "x").broadcast(points.shape)}
        return Evaluator(tidy(moved), 1e-6)(arguments, len(points), floor=1e-250)

    @cached_property
    def weighting(self) -> tuple[str, tuple[Formula, ...]]:
        """What the rule weighs each density by, so that the curves cross at its thresholds."""
        model = self.model
        if model.rule in ("ml", "np", "minimax"):
            return self.height_name, (ONE,) * len(model.laws)
        if model.rule == "bayes" and model.is_binary:
            regrets = [model.costs[1 - j][j] - model.costs[j][j] for j in (0, 1)]
            if all(0 < as_float(regret) < np.inf for regret in regrets):
                weights = tuple(r * p for r, p in zip(regrets, model.priors, strict=True))
                return f"cost × prior × {self.height_name}", weights
        return f"prior × {self.height_name}", model.priors

    @cached_property
    def curves(self) -> list[Floats]:
        pairs = zip(self.weighting[1], self.statistic.laws, strict=True)
        return [as_float(weight) * self.density(law) for weight, law in pairs]

    def density(self, law: Law) -> Floats:
        formula = law.density(x := self.statistic.symbol)
        if not any(isinstance(node, Call) and node.name == "chi2pdf" for node in formula.walk()):
            return self.values(formula)
        # That function is only known as the slope of its tails. The smaller tail keeps more digits.
        step = np.minimum(self.narrowest / 1e4, (self.grid - self.place(self.statistic.low)) / 100)
        below, above = (
            [self.values(tail(x), s) for s in (-step, step)] for tail in (law.below, law.above)
        )
        return np.where(below[0] < 0.5, below[1] - below[0], above[0] - above[1]) / (2 * step)

    @cached_property
    def heights(self) -> tuple[float, float]:
        """The range of the vertical axis. It is logarithmic if it does not start at 0."""
        peaks = []
        for curve, (low, high) in zip(self.curves, self.ranges, strict=True):
            inner = float(curve[self.grid > low + (high - low) / 100].max(initial=0))
            peaks.append(min(float(curve.max()), 1.3 * inner))  # it may be infinite at an end
        top, least = max(peaks), min(peak for peak in peaks if peak > 0)
        return (least / 300, top * 2) if top > UNEQUAL * least else (0, top * 1.06)

    def spans(self) -> list[tuple[float, float, int]]:
        """The visible part of each interval, with its decision."""
        edges = np.clip([self.low, *self.thresholds, self.high], self.low, self.high)
        spans = zip(edges, edges[1:], self.outcome.regions.decisions, strict=False)
        return [(float(a), float(b), decision) for a, b, decision in spans if a < b]

    def axis_name(self) -> Formula:
        return tidy(self.statistic.symbol - self.origin)

    def share(self, places: Any) -> Floats:
        """How far along the axis places lie, from 0 to 1."""
        along = np.clip(np.r_[self.low, self.high, places], self.low, self.high)
        along = self.stretch(along) if self.is_stretched else along
        return (along[2:] - along[0]) / (along[1] - along[0])

    def stretch(self, places: Any) -> Floats:
        """Linear across the narrowest class, and logarithmic beyond it."""
        return np.arcsinh(np.asarray(places) / (self.narrowest / 4))

    def unstretch(self, along: Any) -> Floats:
        return np.sinh(np.clip(along, -700, 700)) * (self.narrowest / 4)

    def ticks(self, most: int = 7) -> list[float]:
        """Round places that are well apart."""
        if self.is_stretched:
            powers = 10.0 ** np.arange(np.floor(np.log10(self.narrowest / 2)), 152)
            kept = [0.0] if self.low <= 0 else []
            for tick in (sign * power for power in powers for sign in (1, -1)):
                gaps = abs(self.share(kept) - self.share([tick]))
                if self.low <= tick <= self.high and (gaps > 0.8 / most).all():
                    kept.append(float(tick))
            return sorted(kept)
        rough = (self.high - self.low) / most
        step = next(s for m in (1, 2, 5, 10) if (s := m * 10 ** np.floor(np.log10(rough))) >= rough)
        return [
            float(k * step)
            for k in range(int(np.ceil(self.low / step)), int(self.high // step) + 1)
        ]
