"""A statistic that takes separate values: each class's curve is the outline of its bars."""

from bisect import bisect_right
from functools import cached_property

import numpy as np

from symdecide.errors import UnsupportedError
from symdecide.figures.plot_data.base import PlotData, logarithm_of_ratio
from symdecide.figures.plot_data.extents import extent
from symdecide.formula.displays import Text
from symdecide.formula.tree import INFINITY, Formula, X, whole
from symdecide.notation import as_unicode
from symdecide.numeric.arrays import Floats
from symdecide.numeric.evaluation import as_float
from symdecide.problems.model import Model
from symdecide.theory.solved import SolvedCase
from symdecide.theory.statistic import INDEX, Statistic

MOST_BARS = 500  # of more whole numbers, only every second or third is drawn, and so on
MOST_APART = 80  # more bars than this, of all classes together, merge into steps
NEGLIGIBLE = 2e-3  # at each end of a long list


class Bars(PlotData):
    """Whole numbers stand at their own places. Listed values stand at 0, 1, 2, ..."""

    height_name = "probability"

    def __init__(self, model: Model, case: SolvedCase, statistic: Statistic) -> None:
        super().__init__(model, case, statistic)
        self.entries = () if _is_endless_count(statistic) else statistic.entries
        self.places, self.masses = self._listed() if self.entries else self._counted()
        self.step = float(self.places[1] - self.places[0]) if len(self.places) > 1 else 1.0
        if len(self.places) > MOST_BARS + 1 or self.masses.sum(axis=1).min() * self.step < 0.9:
            raise UnsupportedError(f"a figure has room for {MOST_BARS} listed values")
        self.low, self.high = self.places[[0, -1]] + self.step * np.array([-0.5, 0.5])
        # A threshold is a value of the interval on its left, so its line stands beside that bar.
        self.thresholds = [self._place(t) + 0.5 for t in case.thresholds]
        self.are_apart = self.masses.size <= MOST_APART
        slots = np.linspace(-0.42, 0.42, len(self.masses) + 1).repeat(2)
        offsets = slots if self.are_apart else np.array([-0.4999, 0.4999])
        self.grid = np.add.outer(self.places, self.step * offsets).ravel()

    def _listed(self) -> tuple[Floats, Floats]:
        masses, shown = self.all_masses, np.arange(len(self.entries))
        if len(shown) > 20:
            before, after = masses.cumsum(axis=1), masses[:, ::-1].cumsum(axis=1)[:, ::-1]
            shown = shown[np.minimum(before.max(axis=0), after.max(axis=0)) > NEGLIGIBLE]
        return shown.astype(float), masses[:, shown]

    def _counted(self) -> tuple[Floats, Floats]:
        laws = self.statistic.laws
        ends = [as_float(end) for law in laws for end in extent(law)]
        low, high = np.round(min(ends)), np.round(max(ends))
        if max(-low, high) > 1e12:
            raise UnsupportedError("a figure takes counts up to 1e12")
        places = np.arange(low, high + 1, np.ceil((high + 1 - low) / MOST_BARS))
        densities = (law.pdf(self.statistic.symbol) for law in laws)
        return places, np.array([self.values(density, places) for density in densities])

    @cached_property
    def all_masses(self) -> Floats:
        """The mass of each listed value or bar. The outer bars take in all beyond them."""
        if entries := self.entries:
            return np.array([list(map(as_float, entry.masses)) for entry in entries]).T
        masses, x = self.masses.copy(), self.statistic.symbol
        for row, law in zip(masses, self.statistic.laws, strict=True):
            row[0] = self.values(law.cdf(x), self.places[:1])[0]
            row[-1] = self.values(law.sf(x), self.places[-1:] - 1)[0]
        return masses

    def _place(self, value: Formula) -> float:
        """The position of the last bar that is not beyond the value."""
        if entries := self.entries:
            return bisect_right(entries, value.value, key=lambda entry: entry.value.value) - 1
        return float(np.floor(as_float(value)))

    def value_at(self, place: float) -> Formula:
        return self.entries[int(place)].value if self.entries else whole(int(place))

    def covered(self, low: Formula, high: Formula) -> tuple[float, float]:
        return self._place(low) - 0.5, self._place(high) + 0.5

    def outline(self, truth: int) -> Floats:
        own_slot = np.r_[0, (np.arange(len(self.masses)) == truth).repeat(2), 0]
        return np.outer(self.masses[truth], own_slot if self.are_apart else [1, 1]).ravel()

    def ratio(self) -> tuple[Floats, Floats]:
        ends = np.array([list(map(self._place, law.support)) for law in self.statistic.laws])
        is_outside = (self.places < ends[:, :1]) | (ends[:, 1:] < self.places)
        is_exact = bool(self.entries) and self.statistic.high != INFINITY
        return self.places, logarithm_of_ratio(self.masses, is_outside | is_exact)

    @property
    def axis_name(self) -> Text:
        if self.statistic.symbol != INDEX:
            return (self.statistic.symbol,)
        return (X,) if self.statistic.components > 1 else ("the counts",)

    def ticks(self, most: int, least_step: float = 1) -> dict[float, Formula]:
        if not self.entries:
            return super().ticks(2 * most if self.high < 100 else most, least_step)
        names = {float(place): self.entries[int(place)].label for place in self.places}
        letters = 2 + max(len(as_unicode(name)) for name in names.values())
        return dict(list(names.items())[:: int(np.ceil(len(names) * letters / (11 * most)))])


def _is_endless_count(statistic: Statistic) -> bool:
    """Whether the table's last entry stands for all greater counts, which the laws show better."""
    is_whole = all(entry.value.value.is_Integer for entry in statistic.entries)
    return statistic.symbol == X and statistic.high == INFINITY and is_whole
