"""The law of a sum of squared Gaussian samples: a variance times a chi-square variable."""

from dataclasses import dataclass

from symdecide.families.base import Law
from symdecide.formula.displays import Applied
from symdecide.formula.tidy import tidy
from symdecide.formula.tree import INFINITY, ZERO, Formula, Symbol, call


@dataclass(frozen=True)
class ScaledChiSquare(Law):
    variance: Formula
    count: Formula
    noncentrality: Formula
    support = ZERO, INFINITY

    @property
    def scale(self) -> Formula:
        return self.variance

    def written(self) -> Formula:
        shape = (self.count,) if self.noncentrality == ZERO else (self.count, self.noncentrality)
        return tidy(self.variance * Applied(Symbol("chi") ** 2, shape))

    def _call(self, name: str, argument: Formula) -> Formula:
        return call(name, argument, self.count, self.noncentrality)

    def pdf(self, x: Formula) -> Formula:
        return tidy(self._call("chi2pdf", x / self.variance) / self.variance)

    def sf(self, t: Formula) -> Formula:
        return tidy(self._call("Qchi2", t / self.variance))

    def cdf(self, t: Formula) -> Formula:
        return tidy(self._call("Fchi2", t / self.variance))

    def isf(self, probability: Formula) -> Formula:
        return tidy(self.variance * self._call("Qchi2inv", probability))

    def ppf(self, probability: Formula) -> Formula:
        return tidy(self.variance * self._call("Fchi2inv", probability))
