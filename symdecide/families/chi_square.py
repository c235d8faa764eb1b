"""The chi-square distribution with k degrees of freedom and the non-centrality `shift`.

p(x) = x^(k/2 - 1) exp(-(x + shift)/2) 0F1(k/2; shift x/4) / (2^(k/2) Γ(k/2)), x ≥ 0.
"""

from dataclasses import dataclass
from typing import Any

from symdecide.families.base import Law
from symdecide.families.gamma import GammaLaw
from symdecide.families.scalar import ScalarFamily, ScalarLaw, positive
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import HALF, INFINITY, TWO, ZERO, Formula, Symbol, X, call


@dataclass(frozen=True)
class ChiSquareLaw(ScalarLaw):
    k: Formula
    shift: Formula
    title = "ChiSquare"
    support = ZERO, INFINITY

    @property
    def scale(self) -> Formula:
        return TWO

    def written(self) -> Formula:
        parameters = (self.k,) if self.shift == ZERO else (self.k, self.shift)
        return Applied(Symbol(self.title), parameters)

    def pdf_inside(self, x: Formula) -> Formula:
        shape = tidy(self.k / 2)
        central = GammaLaw(shape, HALF).pdf_inside(x)
        if self.shift == ZERO:
            return central
        return central * call("exp", -(self.shift / 2)) * call("hyp0f1", shape, self.shift * x / 4)

    def sf_inside(self, t: Formula) -> Formula:
        return call("Qchi2", t, self.k, self.shift)

    def cdf_inside(self, t: Formula) -> Formula:
        return call("Fchi2", t, self.k, self.shift)

    def isf(self, probability: Formula) -> Formula:
        return call("Qchi2inv", probability, self.k, self.shift)

    def ppf(self, probability: Formula) -> Formula:
        return call("Fchi2inv", probability, self.k, self.shift)

    def law_of_sum(self, summand: Formula, count: Formula) -> Law | None:
        summed = ChiSquareLaw(tidy(count * self.k), tidy(count * self.shift))
        return summed if summand == X else None


class ChiSquare(ScalarFamily):
    """The sum of the squares of independent Gaussians of variance 1.

    Args:
        k: how many they are: the degrees of freedom, which need not be whole.
        shift: the sum of the squares of their means: the non-centrality. By default, 0.

    Example:
        >>> sd.solve(sd.Problem(sd.ChiSquare(4), sd.ChiSquare(4, 9), alpha=0.05)).p_d.evalf(4)
        0.6635
    """

    spellings = ("ChiSquare", "ChiSquared", "chi2")
    usage = "ChiSquare(k) or ChiSquare(k, shift)"

    def __init__(self, k: Any = None, shift: Any = None) -> None:
        freedom, *given = self._read(k) if shift is None else self._read(k, shift)
        self._law = ChiSquareLaw(freedom, *given or [ZERO])
        self._requirements = (
            positive(freedom, "a number of degrees of freedom"),
            *(positive(each, "a non-centrality") for each in given if each != ZERO),
        )
