"""The uniform distribution: p(x) = 1 / (high - low), low ≤ x ≤ high."""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Requirement
from symdecide.families.scalar import ScalarFamily, ScalarLaw
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import Formula


@dataclass(frozen=True)
class UniformLaw(ScalarLaw):
    low: Formula
    high: Formula
    title = "Uniform"

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.low, self.high

    def pdf_inside(self, x: Formula) -> Formula:
        return 1 / self.scale

    def sf_inside(self, t: Formula) -> Formula:
        return (self.high - t) / self.scale

    def cdf_inside(self, t: Formula) -> Formula:
        return (t - self.low) / self.scale

    def isf(self, probability: Formula) -> Formula:
        return tidy(self.high - self.scale * probability)


class Uniform(ScalarFamily):
    """A constant density on an interval.

    Args:
        low, high: the ends.

    Example:
        >>> sd.solve(sd.Problem(sd.Uniform(0, 2), sd.Uniform(1, 5))).p_error
        1/8
    """

    spellings = ("Uniform", "U")

    def __init__(self, low: Any = None, high: Any = None) -> None:
        a, b = self._read(low, high)
        self._law = UniformLaw(a, b)
        self._requirements = (Requirement(compare(a, "<", b), "an interval runs from low to high"),)
