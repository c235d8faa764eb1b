"""What a continuous and a discrete statistic share: weighted curves over spans of decisions."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from symdecide.derivation.blocks import Text
from symdecide.figures.legends import as_float, tick_name
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import ONE, ZERO, Formula, Symbol, spelled_out
from symdecide.numeric.arrays import Floats, Numbers
from symdecide.numeric.evaluation import Evaluator
from symdecide.problems.model import Model
from symdecide.theory.detector import Outcome, Statistic

UNEQUAL = 40  # widths or heights that differ by more need a logarithmic axis
_PLACE = Symbol("place")


class Span(NamedTuple):
    low: float
    high: float
    decision: int
    chance: float | None = None  # of deciding H1 instead, where the rule randomises


class Scene(ABC):
    """Places are measured from `origin`, which is 0 unless floats or the eye need another."""

    height_name: ClassVar[str]
    origin: Formula = ZERO
    is_stretched = False
    low: float
    high: float
    thresholds: list[float]
    grid: Floats

    def __init__(self, model: Model, outcome: Outcome, statistic: Statistic) -> None:
        self.model, self.outcome, self.statistic = model, outcome, statistic

    @abstractmethod
    def outline(self, truth: int) -> Floats:
        """A class's density, or the outline of its bars, on the grid."""

    @abstractmethod
    def covered(self, low: Formula, high: Formula) -> tuple[float, float]:
        """The part of the axis that shows these two values and all between them."""

    @abstractmethod
    def ratio(self) -> tuple[Floats, Floats]:
        """Places, and the log-likelihood ratio at each. It is NaN where floats cannot tell."""

    def peak(self, truth: int) -> float:
        return float(self.curves[truth].max())

    @property
    def axis_name(self) -> Text:
        return (tidy(self.statistic.symbol - self.origin),)

    @property
    def unit(self) -> Formula:
        """The length that the decimal of a threshold must resolve."""
        return min((law.scale for law in self.statistic.laws), key=as_float)

    def values(self, formula: Formula, places: Floats) -> Floats:
        """Of a formula in the statistic."""
        moved = spelled_out(formula).substitute({self.statistic.symbol: _PLACE + self.origin})
        arguments = {_PLACE.name: Numbers.of(places, "x").broadcast(places.shape)}
        return Evaluator(tidy(moved), 1e-6)(arguments, len(places), floor=1e-250)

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
        return [as_float(w) * self.outline(truth) for truth, w in enumerate(self.weighting[1])]

    @cached_property
    def heights(self) -> tuple[float, float]:
        """The range of the vertical axis. It is logarithmic if it does not start at 0."""
        peaks = [peak for peak in map(self.peak, range(len(self.curves))) if peak > 0]
        top, least = max(peaks, default=0), min(peaks, default=0)
        return (least / 300, top * 2) if top > UNEQUAL * least else (0, top * 1.06)

    @cached_property
    def spans(self) -> list[Span]:
        """The visible stretches on which the rule does one thing, from left to right."""
        regions = self.outcome.regions
        coins = {self.covered(c.low, c.high): as_float(c.chance) for c in regions.coins}
        edges = [self.low, *self.thresholds, *(end for ends in coins for end in ends), self.high]
        spans: list[Span] = []
        for low, high in pairwise(np.unique(np.clip(edges, self.low, self.high)).tolist()):
            decision = regions.decisions[bisect_left(self.thresholds, high)]
            chance = next((c for (a, b), c in coins.items() if a <= low and high <= b), None)
            is_same = bool(spans) and spans[-1][2:] == (decision, chance)
            spans.append(Span(spans.pop().low if is_same else low, high, decision, chance))
        return spans

    def share(self, places: Any) -> Floats:
        """How far along the axis places lie, from 0 to 1."""
        along = self.stretch(np.clip(np.r_[self.low, self.high, places], self.low, self.high))
        return (along[2:] - along[0]) / (along[1] - along[0])

    def stretch(self, places: Any) -> Floats:
        return np.asarray(places)

    def ticks(self, most: int, least_step: float = 0) -> dict[float, Formula]:
        """Round places that are well apart, with their names."""
        rough = max((self.high - self.low) / most, least_step)
        step = next(s for m in (1, 2, 5, 10) if (s := m * 10 ** np.floor(np.log10(rough))) >= rough)
        counts = range(int(np.ceil(self.low / step)), int(self.high // step) + 1)
        return {float(count * step): tick_name(count * step) for count in counts}


def logarithm_of_ratio(heights: Floats, can_vanish: Any) -> Floats:
    """A height of 0 gives an infinity only where it `can_vanish`, and is otherwise an underflow."""
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(np.where((heights > 1e-200) | ((heights == 0) & can_vanish), heights, np.nan))
        return logs[1] - logs[0]
