"""A typed rule at whole observations: which ones it gives to its action."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import mpmath
import sympy as sp

from symdecide.analysis.intervals import UndefinedError
from symdecide.formula.conditions import NOWHERE, SIGNS, fold, negated
from symdecide.formula.tree import Formula, X
from symdecide.homework.evaluation.conditions import margins_of
from symdecide.homework.evaluation.instance import Instance
from symdecide.homework.evaluation.observations import DataPoint
from symdecide.homework.evaluation.values import EXACTLY, FLOAT_ERRORS, Budget, compiled
from symdecide.homework.key.rounding import FLAT_SHARE, Rounding

FloatPoint = dict[sp.Symbol, float]


class Membership:
    def __init__(self, rounding: Rounding, instance: Instance, budget: Budget) -> None:
        self.rounding, self.instance, self.budget = rounding, instance, budget
        self.sure, self.randomised = (*rounding.formulas, NOWHERE)[:2]
        self.typed = {symbol: float(found.amount) for symbol, found in rounding.literals.items()}
        context = instance.context
        self.names = [x.value for x in context.components or [X]]
        self.margins = {
            (left, right): margin.xreplace(context.by_samples)
            for region in (self.sure, self.randomised)
            for (left, _, right), margin in margins_of(region, context).items()
        }
        self.known = instance.floats(sp.Tuple(*self.margins.values())) | self.typed

    def _rho(self, literals: dict[sp.Symbol, Fraction]) -> float:
        return float(self.instance.exact(self.rounding.formulas[2].value, literals, self.budget))

    @cached_property
    def rho(self) -> float:
        return self._rho({s: found.amount for s, found in self.rounding.literals.items()})

    @cached_property
    def rho_slack(self) -> float:
        """How far rounding can have moved the typed randomisation."""
        if self.randomised == NOWHERE:
            return 0
        moves = (abs(self._rho(nudge) - self.rho) for nudge in self.rounding.nudges())
        return 1.001 * sum(moves) + FLAT_SHARE * self.rho * self.rounding.has_decimals

    def share(self, point: DataPoint) -> float:
        """The probability that the rule takes its action here."""
        self.budget.spend()
        if self._holds(self.randomised, point, self._signs):
            return self.rho
        return float(self._holds(self.sure, point, self._signs))

    def could_flip(self, point: DataPoint) -> bool:
        """Whether the last digits of the typed decimals settle the decision here."""
        other = negated(self.sure) if self.share(point) else self.sure
        return self._holds(other, point, self._rounded_signs)

    def _holds(
        self, region: Formula, point: DataPoint, signs: Callable[[sp.Expr, FloatPoint], set[int]]
    ) -> bool:
        """Whether the region can hold the point, if each margin may have any of its `signs`."""
        data = dict(zip(self.names, point, strict=True))

        def link(left: Formula, relation: str, right: Formula) -> bool:
            with suppress(UndefinedError):  # as for ln x where x is negative
                return bool(signs(self.margins[left, right], data) & SIGNS[relation])
            return False

        return fold(region, link, all, any)

    def _value(self, margin: sp.Expr, at: FloatPoint) -> mpmath.mpf | float:
        with suppress(*FLOAT_ERRORS):
            if abs(rough := compiled(margin)(self.known | at, EXACTLY)) > 1e-9:
                return rough
        decimals = {symbol: Fraction(repr(value)) for symbol, value in (self.typed | at).items()}
        return self.instance.exact(margin, decimals, self.budget)

    def _signs(self, margin: sp.Expr, data: FloatPoint) -> set[int]:
        value = self._value(margin, data)
        return {(value > 0) - (value < 0)}

    def _rounded_signs(self, margin: sp.Expr, data: FloatPoint) -> set[int]:
        value, slack = self._value(margin, data), 0.0
        for symbol, found in self.rounding.literals.items():
            unit = found.unit / (2 if found.digits < 3 else 1)  # a longer one may be cut short
            slack += abs(self._value(margin, data | {symbol: float(found.amount + unit)}) - value)
        return {-1, 0, 1} if slack and abs(value) <= slack else self._signs(margin, data)
