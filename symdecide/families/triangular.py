"""The triangular distribution: it rises straight from low to the mode, and falls to high."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from symdecide.families.base import Requirement, SupportPiece
from symdecide.families.scalar import ScalarFamily, ScalarLaw
from symdecide.formula.branches import if_less
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import Formula, X


@dataclass(frozen=True)
class TriangularLaw(ScalarLaw):
    low: Formula
    mode: Formula
    high: Formula
    title = "Triangular"

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.low, self.high

    def _sides(self, x: Formula, rising: Formula, falling: Formula) -> Formula:
        if self.mode.value in (self.low.value, self.high.value):
            return falling if self.mode.value == self.low.value else rising
        return if_less(x, self.mode, rising, falling)

    def _corners(self, t: Formula) -> tuple[Formula, Formula]:
        """The area to the left of t on the rising side, and to its right on the falling side."""
        left = (t - self.low) ** 2 / (self.scale * (self.mode - self.low))
        return left, (self.high - t) ** 2 / (self.scale * (self.high - self.mode))

    def _slopes(self, x: Formula) -> tuple[Formula, Formula]:
        rising = 2 * (x - self.low) / (self.scale * (self.mode - self.low))
        return rising, 2 * (self.high - x) / (self.scale * (self.high - self.mode))

    def pieces(self) -> list[SupportPiece]:
        sides = zip(self._slopes(X), pairwise((self.low, self.mode, self.high)), strict=True)
        return [(tidy(height), a, b) for height, (a, b) in sides if a.value != b.value]

    def pdf_inside(self, x: Formula) -> Formula:
        return self._sides(x, *self._slopes(x))

    def sf_inside(self, t: Formula) -> Formula:
        left, right = self._corners(t)
        return self._sides(t, 1 - left, right)

    def cdf_inside(self, t: Formula) -> Formula:
        left, right = self._corners(t)
        return self._sides(t, left, 1 - right)


class Triangular(ScalarFamily):
    """A density that rises in a straight line to its mode, and falls in another.

    Args:
        low, high: the ends.
        mode: the place of the peak, which may be at an end.

    Example:
        >>> sd.solve(sd.Problem(sd.Triangular(0, 1, 2), sd.Triangular(1, 2, 3))).p_error
        1/8
    """

    spellings = ("Triangular",)

    def __init__(self, low: Any = None, mode: Any = None, high: Any = None) -> None:
        a, m, b = self._read(low, mode, high)
        self._law = TriangularLaw(a, m, b)
        first = "<=" if a.value == m.value else "<"
        second = "<=" if m.value == b.value != a.value else "<"
        order = compare(a, first, m, second, b)
        self._requirements = (Requirement(order, "the mode lies between low and high"),)
