"""The numbers in a legend, rounded as the derivation rounds them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symdecide.derivation.working import approximation, is_decimal
from symdecide.figures.style import label
from symdecide.formula.conditions import compare
from symdecide.formula.tidy import number, terminating
from symdecide.formula.tree import ZERO, Formula, Symbol
from symdecide.notation.digits import with_digits
from symdecide.numeric.evaluation import exact_value


@dataclass(frozen=True)
class Known(Formula):
    """A result that is at hand only as a SymPy number."""

    expression: Any

    def _evaluate(self) -> Any:
        return self.expression


def decimal(formula: Formula, digits: int, unit: Formula | None = None) -> Formula:
    if formula.value.is_Rational:
        amount = Fraction(formula.value.p, formula.value.q)
        if terminating(amount, digits + 2) is not None:
            return number(amount, decimal=True)
    if exact_value(formula.value) == 0:
        return ZERO
    return with_digits(approximation(formula, unit), digits)


def valued(name: str, formula: Formula, digits: int) -> str:
    """Such as P_FA ≈ 0.0824"""
    shown = decimal(formula, digits)
    return label(compare(Symbol(name), "=" if is_decimal(shown) else "~=", shown))
