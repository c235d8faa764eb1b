"""A statistic that takes separate values: each class's curve is the outline of its bars."""

from functools import cached_property

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.families.base import Law
from symdecide.figures.extents import extent
from symdecide.figures.scene import Scene, as_float
from symdecide.formula.tree import ZERO, Formula
from symdecide.numeric.arrays import Floats
from symdecide.numeric.curves import roc
from symdecide.theory.solution import Solution

MOST_BARS = 500


class Bars(Scene):
    height_name = "probability"

    def _measure(self, has_thresholds: bool) -> None:
        self.origin, self.is_stretched = ZERO, False
        if entries := self.statistic.entries:
            self.places = np.array([as_float(entry.value) for entry in entries])
            masses = list(np.array([list(map(as_float, entry.masses)) for entry in entries]).T)
        else:
            self.places = self._whole_numbers()
            masses = [
                self.values(law.density(self.statistic.symbol)) for law in self.statistic.laws
            ]
        if min(map(sum, masses)) < 0.9 or len(self.places) > MOST_BARS:
            raise UnsupportedError(f"a figure has room for {MOST_BARS} evenly spaced values")
        self.masses = dict(zip(self.statistic.laws, masses, strict=True))
        self.narrowest = gap = float(np.diff(self.places).min()) if len(self.places) > 1 else 1.0
        # A threshold is a value of the interval on its left, so its line stands beside that bar.
        self.thresholds = [self.place(cut) + gap / 2 for cut in self.outcome.regions.thresholds]
        self.low, self.high = self.places[0] - gap, self.places[-1] + gap
        self.ranges = [(self.low, self.high)] * len(masses)

    def _whole_numbers(self) -> Floats:
        ends = [as_float(end) for law in self.statistic.laws for end in extent(law)]
        low, high = np.floor(min(ends)), np.ceil(max(ends))
        return np.arange(low, min(high, low + MOST_BARS) + 1)

    def _points(self) -> Floats:
        return self.places

    @cached_property
    def grid(self) -> Floats:
        return (self.places[:, None] + 0.4 * self.narrowest * np.array([-1, -1, 1, 1])).ravel()

    def density(self, law: Law) -> Floats:
        return np.outer(self.masses[law], [0, 1, 1, 0]).ravel()

    def axis_name(self) -> Formula:
        return self.statistic.symbol


def scene_of(solution: Solution) -> Scene:
    model = solution._model
    if model.is_vector and model.is_binary and model.rule != "region":  # its thresholds cut L
        return Scene(solution, roc(solution)._cases[0].sweep.statistic)
    return Bars(solution) if solution._outcomes[0].statistic.is_discrete else Scene(solution)
